import type { Ecosystem, PackageRef } from "@glacis/domain/packages/ecosystem"

const purlTypes: ReadonlyMap<string, string> = new Map<Ecosystem, string>([
  ["Go", "golang"],
  ["crates.io", "cargo"],
  ["RubyGems", "gem"],
  ["Packagist", "composer"],
  ["SwiftURL", "swift"],
])

export type Named = Omit<PackageRef, "version"> & { readonly version?: string | null | undefined }

export const purlOf = ({ ecosystem, name, version }: Named): string => {
  const type = purlTypes.get(ecosystem) ?? ecosystem.toLowerCase()
  const path = name.split(type === "maven" ? ":" : "/").map(encodeURIComponent)
  return `pkg:${type}/${path.join("/")}${version ? `@${encodeURIComponent(version)}` : ""}`
}

const purlAddress = (purl: string): string => `/packages/${encodeURIComponent(purl)}`

export const packageAddress = (named: Named): string => purlAddress(purlOf(named))

/** For an id of a CVE, a weakness or an advisory. */
export const idAddress = (id: string): string =>
  `/${id.startsWith("CVE-") ? "cves" : id.startsWith("CWE-") ? "cwes" : "advisories"}/${encodeURIComponent(id)}`

/** The one page that a search names outright. Ids copied from documents often have other dashes, or none. */
export const addressNamedBy = (typed: string): string | undefined => {
  if (/^pkg:/i.test(typed)) return purlAddress(typed)
  const id = typed.replace(/[\s\p{Pd}]+/gu, "-").toUpperCase()
  if (/^(CVE-\d{4}-\d{4,}|CWE-\d+|(MAL|PYSEC|RUSTSEC|GO)-\d{4}-\d+)$/.test(id)) return idAddress(id)
  return /^GHSA(-\w{4}){3}$/.test(id) ? idAddress(`GHSA${id.slice(4).toLowerCase()}`) : undefined
}

import { compareText } from "../../kernel/text.ts"
import { conventions, type Ecosystem } from "../ecosystem.ts"
import type { Listing } from "../registry/registry.ts"
import { readVersion, sameVersion } from "../versions/version.ts"
import type { PackageAdvisory } from "./advisory.ts"

/** The versions that an advisory mentions. Range bounds are real releases, except for `0` and a `limit`. */
const namedBy = ({ versions, ranges }: PackageAdvisory): ReadonlyArray<string> => [
  ...versions,
  ...ranges.flat().flatMap(([kind, version]) => (kind === "limit" || /^0(\.0\.0-0)?$/.test(version) ? [] : [version])),
]

/** Newest first, and last those that have no place in the order. Malware stays listed after a registry removes it. */
export const knownVersions = (
  ecosystem: Ecosystem,
  listing: Listing | undefined,
  advisories: ReadonlyArray<PackageAdvisory>,
): ReadonlyArray<string> => {
  const scheme = conventions[ecosystem].versions
  const named =
    listing === undefined
      ? advisories.flatMap(namedBy)
      : [
          ...listing.releases.map(({ version }) => version),
          ...advisories.flatMap(({ malware, versions }) => (malware ? versions : [])),
        ]
  return [...new Set(named)]
    .map((text) => ({ text, at: readVersion(scheme, text) }))
    .sort((a, b) =>
      a.at && b.at
        ? scheme.compare(b.at.parsed, a.at.parsed)
        : Number(b.at !== undefined) - Number(a.at !== undefined) || compareText(a.text, b.text),
    )
    .map(({ text }) => text)
    .filter((text, index, sorted) => !sameVersion(scheme, text, sorted[index - 1] ?? ""))
}

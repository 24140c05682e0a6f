import { npmReleaseAt } from "@glacis/domain/packages/download-address"
import { packageOfPurl, parsePurl } from "@glacis/domain/packages/purl"
import { withoutPlatform } from "@glacis/domain/packages/versions/rubygems"
import { Result } from "effect"
import { servedEntry } from "../addresses.ts"
import { isAddress, npmEntries } from "../npm-specifier.ts"
import { type Entry, local, release, unreadable } from "../reader.ts"

type Text = string | null | undefined

export interface Component {
  readonly name: Text
  readonly version: Text
  readonly purl: Text
  /** In either standard's words, such as `library` or `OPERATING-SYSTEM`. */
  readonly type: Text
  /** Where it was downloaded from. */
  readonly address: Text
  /** The SBOM describes this component, and the others are its parts. */
  readonly isRoot: boolean
  /** It is marked as never published. */
  readonly isPrivate?: boolean
}

/** What generators write for the project's own code: Go's main module, and a Yarn workspace. */
const ownVersions = new Set(["(devel)", "0.0.0-use.local"])

/** Generators that read manifests copy a pin with its operator: `==1.0`, `= 1.0` or `[1.0]`. */
const withoutPinMark = (version: string): string =>
  version.trim().replace(/^=+\s*(?=[^\s,]+$)|^\[(?=[^,]+\]$)|(?<=^\[[^,]+)\]$/g, "")

const npmComponent = (name: string, version: string, address: Text): ReadonlyArray<Entry> => {
  // The address is often just the source repository, so only a registry's tarball says what was installed.
  const served = address && !isAddress(version) ? npmReleaseAt(address) : undefined
  return served ? [servedEntry({ ecosystem: "npm", name, version }, served, [])] : npmEntries({ name, version })
}

const entriesOfPurl = ({ name, version, address, isPrivate }: Component, purl: string): ReadonlyArray<Entry> => {
  const parsed = parsePurl(purl)
  if (Result.isFailure(parsed)) return [unreadable(name ?? purl, `has a bad package URL: ${parsed.failure}`)]
  const { subpath, qualifiers } = parsed.success
  const named = packageOfPurl(parsed.success)
  // Some generators fold the case of a purl, or move the end of a Go module's path into its subpath.
  const spellings = [named.name, `${named.name}/${subpath}`].map((spelling) => spelling.toLowerCase())
  const trueName = name && spellings.includes(name.toLowerCase()) ? name : named.name
  const written = withoutPinMark((named.version || version || "").slice(0, 2048))
  if (isPrivate || ownVersions.has(written)) return [local(trueName)]
  if (named.ecosystem === "npm") return npmComponent(trueName, written, qualifiers?.download_url ?? address)
  if (named.ecosystem === "Go" && /^std(lib)?$/.test(trueName))
    return [release("Go", "stdlib", written.replace(/^(go|v)(?=\d)/, ""))]
  return [release(named.ecosystem, trueName, named.ecosystem === "RubyGems" ? withoutPlatform(written) : written)]
}

/** Without a package URL, these only group the components: a file, an image, a system, or a lockfile as Trivy lists it. */
const onlyGroups = ({ type, version }: Component): boolean =>
  /^(file|container|operating[-_]?system)$/i.test(type ?? "") ||
  (/^(application|source)$/i.test(type ?? "") && !version)

const entriesOfPart = (component: Component): ReadonlyArray<Entry> => {
  if (component.purl) return entriesOfPurl(component, component.purl)
  return onlyGroups(component) ? [] : [unreadable(component.name ?? "a component without a name", "has no package URL")]
}

/** The purl types that generators give to the project, repository or image that they looked at. */
const projectTypes = new Set([
  "oci",
  "docker",
  "container",
  "github",
  "gitlab",
  "bitbucket",
  "swid",
  "application",
  "generic",
])

/** The root may be a published release, and is then judged. Otherwise it only stands for its parts. */
const entriesOfRoot = (root: Component, hasParts: boolean): ReadonlyArray<Entry> =>
  entriesOfPart(root).map((entry) =>
    !hasParts || (entry.kind === "package" && !projectTypes.has(entry.ecosystem))
      ? entry
      : { kind: "local", name: root.name ?? "the root", reason: "is the project that the SBOM describes" },
  )

export const componentEntries = (components: ReadonlyArray<Component>): ReadonlyArray<Entry> => {
  // Some SPDX generators mark every package as described by the document. Then none of them is the root.
  const hasOneRoot = components.filter(({ isRoot }) => isRoot).length === 1
  return components.flatMap((component) =>
    component.isRoot && hasOneRoot ? entriesOfRoot(component, components.length > 1) : entriesOfPart(component),
  )
}

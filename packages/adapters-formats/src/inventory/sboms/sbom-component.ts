import { npmReleaseAt } from "@glacis/domain/packages/download-address"
import { packageOfPurl, parsePurl } from "@glacis/domain/packages/purl"
import { withoutPlatform } from "@glacis/domain/packages/versions/rubygems"
import { Record as Records, Result } from "effect"
import { servedEntry } from "../addresses.ts"
import { isAddress, npmEntries } from "../npm/npm-specifier.ts"
import { type Entry, type GraphNode, type Link, local, placed, release, unreadable, withoutSecrets } from "../reader.ts"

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
  /** It is marked as one of the projects that the SBOM describes. */
  readonly isProject?: boolean
  readonly node: GraphNode
}

/** One component needs another. Both are named by their ids. */
export interface Relation {
  readonly from: string
  readonly to: string
  readonly dev?: boolean | undefined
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

const qualifiersOf = ({ purl }: Component): GraphNode["qualifiers"] => {
  const qualifiers = purl?.includes("?") ? Result.getOrUndefined(parsePurl(purl))?.qualifiers : undefined
  // A qualifier may be an address with a token in it.
  return qualifiers
    ? Records.map(qualifiers, (value) => (value.includes("//") ? withoutSecrets(value) : value))
    : undefined
}

/** Beside the root: what is marked as a project, the project's own code, and a lockfile as Trivy lists it. */
const isWorkspace = ({ isProject, type }: Component, entries: ReadonlyArray<Entry>, links: ReadonlyArray<Link>) =>
  isProject ||
  (links.length > 0 && (entries[0] ? entries[0].kind === "local" : /^(application|source)$/i.test(type ?? "")))

export const componentEntries = (
  components: ReadonlyArray<Component>,
  relations: ReadonlyArray<Relation>,
): ReadonlyArray<Entry> => {
  // Some SPDX generators mark every package as described by the document. Then none of them is the root.
  const hasOneRoot = components.filter(({ isRoot }) => isRoot).length === 1
  const needs = new Map<string | undefined, Array<Link>>()
  for (const { from, to, dev } of relations) {
    const links = needs.get(from) ?? []
    links.push({ id: to, dev })
    needs.set(from, links)
  }
  const projects: Array<Entry> = []
  const listed = components.flatMap((component) => {
    const { name, version, node, isProject } = component
    const isRoot = component.isRoot && hasOneRoot
    const entries = isRoot
      ? entriesOfRoot(component, components.length > 1)
      : isProject && !component.purl
        ? []
        : entriesOfPart(component)
    // Of several components with one id, the first has the edges, or they would multiply.
    const links = needs.get(node.id) ?? []
    needs.delete(node.id)
    const own = { ...node, qualifiers: qualifiersOf(component) }
    if (!isRoot && !isWorkspace(component, entries, links)) return placed({ ...own, dependencies: links }, ...entries)
    // An SBOM need not tell development from production, so a project's plain edge says neither.
    const dependencies = links.map((link) => ({ ...link, dev: link.dev ?? null }))
    const project = { name: name ?? "", version: version ?? undefined, node: { ...own, dependencies } }
    projects[isRoot ? "unshift" : "push"]({ kind: "project", ...project })
    return entries.flatMap((entry) => (entry.kind === "local" ? entry : placed({ ...own, id: undefined }, entry)))
  })
  return [...projects, ...listed]
}

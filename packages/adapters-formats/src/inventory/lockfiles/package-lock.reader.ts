import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { npmReleaseAt } from "@glacis/domain/packages/download-address"
import { Predicate, Schema } from "effect"
import { addressesIn } from "../npm-manifest.ts"
import { isAddress, npmEntries, splitSpecifier } from "../npm-specifier.ts"
import { type IsWanted, wantedSources } from "../npm-wanted-sources.ts"
import { type Entry, local, type Reader } from "../reader.ts"

const Anything = Schema.optional(Schema.Unknown)

const Node = Schema.Struct({
  name: maybe(Schema.String),
  version: maybe(Schema.String),
  resolved: Anything,
  integrity: maybe(Schema.String),
  from: maybe(Schema.String),
  link: maybe(Schema.Boolean),
  dependencies: maybeMap(Schema.Unknown),
  devDependencies: Anything,
  optionalDependencies: Anything,
  peerDependencies: Anything,
  requires: Anything,
})
type Node = typeof Node.Type

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ packages: maybeMap(Node), dependencies: maybeMap(Schema.Unknown) }),
)
const decodeNode = Schema.decodeUnknownSync(Node)

const addressOf = ({ resolved }: Node): string | undefined => (Predicate.isString(resolved) ? resolved : undefined)

const toEntries = (name: string, node: Node, isAskedByAddress: boolean, isWanted: IsWanted): ReadonlyArray<Entry> =>
  node.link
    ? [local(name)]
    : npmEntries(
        {
          name,
          version: node.version ?? "",
          address: addressOf(node),
          integrity: node.integrity ?? undefined,
          isAskedByAddress,
        },
        isWanted,
      )

const installFolder = /^(?:.*\/)?node_modules\//

/** Versions 2 and 3 list folders. */
const readFolders = (folders: ReadonlyArray<[string, Node]>, isWanted: IsWanted): ReadonlyArray<Entry> => {
  const asked = new Set(folders.flatMap(([, node]) => addressesIn(node)))
  return folders.flatMap(([path, node]) =>
    // The other paths are the root and its workspaces, which their links already list.
    installFolder.test(path)
      ? toEntries(node.name ?? path.replace(installFolder, ""), node, asked.has(addressOf(node) ?? ""), isWanted)
      : [],
  )
}

/** The dependencies that have no entry. `npm install` would resolve these anew, to versions that nobody has judged. */
const lackingEntries = (folders: ReadonlyArray<[string, Node]>): ReadonlyArray<Entry> => {
  const byPath = new Map(folders)
  const root = byPath.get("")
  const named = [root?.dependencies, root?.devDependencies].filter(Predicate.isObject).flatMap(Object.keys)
  const optional = Predicate.isObject(root?.optionalDependencies) ? root.optionalDependencies : {}
  return named
    .filter((name) => !byPath.has(`node_modules/${name}`) && !Object.hasOwn(optional, name))
    .map((name) => ({
      kind: "unchecked",
      name,
      reason: "is named as a dependency, but has no entry",
      gap: "unreadable_entry",
    }))
}

/** Version 1 is a tree. */
const flatten = (pending: Array<[string, unknown]>): ReadonlyArray<readonly [string, Node]> => {
  const nodes: Array<readonly [string, Node]> = []
  for (const [name, raw] of pending) {
    const node = decodeNode(raw)
    nodes.push([name, node])
    for (const nested of entriesOf(node.dependencies)) pending.push(nested)
  }
  return nodes
}

/**
 * Whether the entry was requested by address. That shows in `version` or, in the oldest files, in `from`, where a
 * registry's own tarball must not count.
 */
const isAskedInTree = (name: string, node: Node): boolean => {
  const from = node.from?.startsWith(`${name}@`) ? splitSpecifier(node.from)[1] : (node.from ?? "")
  return isAddress(node.version ?? "") || (isAddress(from) && npmReleaseAt(addressOf(node) ?? from) === undefined)
}

/**
 * The tree has no copy of package.json, so a top-level entry that no package requires is taken as the project's own
 * dependency.
 */
const addressesAtTop = (top: ReadonlyArray<readonly [string, Node]>, all: typeof top): ReadonlyArray<string> => {
  const required = new Set(
    all.flatMap(([, { requires }]) => (Predicate.isObject(requires) ? Object.keys(requires) : [])),
  )
  return top
    .filter(([name, node]) => !required.has(name) && isAskedInTree(name, node))
    .map(([, node]) => addressOf(node) ?? node.version ?? "")
}

const releaseOf = (entry: Entry): string | undefined => {
  if (entry.kind === "package") return `${entry.name}@${entry.version}`
  return entry.kind === "unchecked" && entry.gap === "unknown_address" ? entry.name : undefined
}

/** Version 2 holds both forms, and npm 6 installs from the tree, so what only the tree has counts too. */
function* withTree(listed: ReadonlyArray<Entry>, tree: Iterable<Entry>): Generator<Entry> {
  yield* listed
  const known = new Set(listed.map(releaseOf))
  for (const entry of tree) {
    const release = releaseOf(entry)
    if (release !== undefined && !known.has(release)) yield entry
  }
}

/** Before npm 5, a shrinkwrap had no `lockfileVersion`. */
const isOldShrinkwrap = (json: unknown): boolean =>
  Predicate.isObject(json) &&
  Predicate.isObject(json.dependencies) &&
  Object.values(json.dependencies).some((node) => Predicate.hasProperty(node, "from") && "version" in node)

export const packageLock: Reader = {
  format: "package-lock.json",
  paths: /(^|\/)(package-lock|npm-shrinkwrap)\.json$/i,
  needsMarker: true,
  recognises: ({ json }) =>
    (Predicate.hasProperty(json, "lockfileVersion") && !("workspaces" in json)) || isOldShrinkwrap(json),
  read: (content) => {
    const { packages, dependencies } = decodeLockfile(content.json)
    const folders = entriesOf(packages)
    const top = entriesOf(dependencies)
    const nodes = flatten([...top])
    const isWanted = wantedSources(content, () =>
      folders.length > 0
        ? folders.flatMap(([path, node]) => (installFolder.test(path) ? [] : addressesIn(node)))
        : addressesAtTop(nodes.slice(0, top.length), nodes),
    )
    const tree = nodes.flatMap(([name, node]) => toEntries(name, node, isAskedInTree(name, node), isWanted))
    return folders.length > 0 ? withTree([...readFolders(folders, isWanted), ...lackingEntries(folders)], tree) : tree
  },
}

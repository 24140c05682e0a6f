import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { npmReleaseAt } from "@glacis/domain/packages/download-address"
import { Predicate, Schema } from "effect"
import { addressesIn } from "../npm-manifest.ts"
import { packageJsonPath } from "../npm-project.ts"
import { isAddress, npmEntries, splitSpecifier } from "../npm-specifier.ts"
import { type IsWanted, wantedSources } from "../npm-wanted-sources.ts"
import { type Entry, local, placed, type Reader } from "../reader.ts"
import {
  graphOfFolders,
  graphOfTree,
  installFolder,
  type LockGraph,
  nestedPath,
  projectFoldersIn,
} from "./package-lock-graph.ts"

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

/** Versions 2 and 3 list folders. */
const readFolders = (
  folders: ReadonlyArray<[string, Node]>,
  isWanted: IsWanted,
  { nodes }: LockGraph,
): ReadonlyArray<Entry> => {
  const asked = new Set(folders.flatMap(([, node]) => addressesIn(node)))
  return folders.flatMap(([path, node]) =>
    // The other paths are the root and its workspaces, which their links already list.
    installFolder.test(path)
      ? placed(
          nodes.get(path),
          ...toEntries(node.name ?? path.replace(installFolder, ""), node, asked.has(addressOf(node) ?? ""), isWanted),
        )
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

type Branch = readonly [name: string, node: Node, path: string]

/** Version 1 is a tree. */
const flatten = (top: ReadonlyArray<[string, unknown]>): ReadonlyArray<Branch> => {
  const pending = top.map(([name, raw]) => ({ name, raw, parent: "" }))
  const nodes: Array<Branch> = []
  for (const { name, raw, parent } of pending) {
    const [node, path] = [decodeNode(raw), nestedPath(parent, name)]
    nodes.push([name, node, path])
    for (const [name, raw] of entriesOf(node.dependencies)) pending.push({ name, raw, parent: path })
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
const addressesAtTop = (top: ReadonlyArray<Branch>, all: typeof top): ReadonlyArray<string> => {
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
function* withTree(
  listed: ReadonlyArray<Entry>,
  tree: ReadonlyArray<{ readonly path: string; readonly entries: ReadonlyArray<Entry> }>,
  readGraph: () => LockGraph,
): Generator<Entry> {
  yield* listed
  const known = new Set(listed.map(releaseOf))
  let graph: LockGraph | undefined
  for (const { path, entries } of tree) {
    for (const entry of entries) {
      const release = releaseOf(entry)
      if (release === undefined || known.has(release)) continue
      graph ??= readGraph()
      const { line, dev } = graph.nodes.get(path) ?? {}
      yield* placed({ line, dev }, entry)
    }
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
  companions: ({ json }) => projectFoldersIn(json).map(packageJsonPath),
  read: (content) => {
    const { packages, dependencies } = decodeLockfile(content.json)
    const folders = entriesOf(packages)
    const top = entriesOf(dependencies)
    const nodes = flatten(top)
    const isWanted = wantedSources(content, () =>
      folders.length > 0
        ? folders.flatMap(([path, node]) => (installFolder.test(path) ? [] : addressesIn(node)))
        : addressesAtTop(nodes.slice(0, top.length), nodes),
    )
    const tree = nodes.map(([name, node, path]) => ({
      path,
      entries: toEntries(name, node, isAskedInTree(name, node), isWanted),
    }))
    if (folders.length === 0) {
      const graph = graphOfTree(content)
      return [...graph.projects, ...tree.flatMap(({ path, entries }) => placed(graph.nodes.get(path), ...entries))]
    }
    const graph = graphOfFolders(content)
    const listed = [...graph.projects, ...readFolders(folders, isWanted, graph), ...lackingEntries(folders)]
    return withTree(listed, tree, () => graphOfTree(content))
  },
}

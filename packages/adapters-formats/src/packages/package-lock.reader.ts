import { entriesOf, maybe, maybeMap } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import { manifestBeside, namesAskedByAddress } from "./npm-manifest.ts"
import { isAddress, isLocalSource, npmEntries, npmReleaseAt, splitSpecifier } from "./npm-specifier.ts"
import { type Content, type Entry, local, type Reader } from "./reader.ts"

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
})
type Node = typeof Node.Type

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ packages: maybeMap(Node), dependencies: maybeMap(Schema.Unknown) }),
)
const decodeNode = Schema.decodeUnknownSync(Node)

const addressOf = ({ resolved }: Node): string | undefined => (Predicate.isString(resolved) ? resolved : undefined)

const toEntries = (name: string, node: Node, isAskedByAddress: boolean): ReadonlyArray<Entry> =>
  node.link
    ? [local(name)]
    : npmEntries({
        name,
        version: node.version ?? "",
        address: addressOf(node),
        integrity: node.integrity ?? undefined,
        isAskedByAddress,
      })

const installFolder = /^(?:.*\/)?node_modules\//

const hasOddAddress = (node: Node): boolean => {
  const address = addressOf(node)
  return !node.link && !!address && !isLocalSource(address) && npmReleaseAt(address) === undefined
}

/** Versions 2 and 3 list folders. */
const readFolders = (folders: ReadonlyArray<[string, Node]>, content: Content): ReadonlyArray<Entry> => {
  // npm goes by package.json and not by the lockfile's copy of it, which lacks the overrides and may be forged.
  const manifest = folders.some(([, node]) => hasOddAddress(node)) ? manifestBeside(content) : undefined
  const asked = new Set(folders.flatMap(([path, node]) => namesAskedByAddress(path === "" ? (manifest ?? node) : node)))
  return folders.flatMap(([path, node]) => {
    // The other paths are the root and its workspaces, which their links already list.
    if (!installFolder.test(path)) return []
    const folder = path.replace(installFolder, "")
    return toEntries(node.name ?? folder, node, asked.has(folder))
  })
}

/** `npm install` would resolve these anew, to versions that nobody has judged. */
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

/** Version 1 is a tree. What was asked for stands in `version`, or in the oldest files in `from`. */
function* readTree(pending: Array<[string, unknown]>): Generator<Entry> {
  for (const [name, raw] of pending) {
    const node = decodeNode(raw)
    const from = node.from?.startsWith(`${name}@`) ? splitSpecifier(node.from)[1] : (node.from ?? "")
    // Those files also put a registry's own tarball into `from`.
    yield* toEntries(name, node, isAddress(node.version ?? "") || (isAddress(from) && hasOddAddress(node)))
    for (const nested of entriesOf(node.dependencies)) pending.push(nested)
  }
}

const releaseOf = (entry: Entry): string | undefined => {
  if (entry.kind === "package") return `${entry.name}@${entry.version}`
  return entry.kind === "unchecked" && entry.gap === "unknown_address" ? entry.name : undefined
}

/** Version 2 holds both forms, and npm 6 installs from the tree, so what only the tree has counts too. */
function* withTree(listed: ReadonlyArray<Entry>, tree: Iterable<Entry>): Generator<Entry> {
  yield* listed
  const known = new Set(listed.flatMap((entry) => [releaseOf(entry), entry.kind === "unchecked" && entry.name]))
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
    const tree = readTree(entriesOf(dependencies))
    return folders.length > 0 ? withTree([...readFolders(folders, content), ...lackingEntries(folders)], tree) : tree
  },
}

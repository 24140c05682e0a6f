import { npmReleaseAt } from "@glacis/domain/packages/download-address"
import { Predicate } from "effect"
import { tableAt, valueAt } from "../manifests/document.ts"
import { type Content, type Entry, local, placed, type Reader } from "../reader.ts"
import { addressesIn } from "./npm-manifest.ts"
import { packageJsonPath } from "./npm-project.ts"
import { isAddress, npmEntries, splitSpecifier } from "./npm-specifier.ts"
import { type IsWanted, wantedSources } from "./npm-wanted-sources.ts"
import { type Folder, foldersIn } from "./package-lock-folders.ts"
import { graphOfListed, graphOfTree, nodeOf, projectFoldersIn } from "./package-lock-graph.ts"

const toEntries = (
  name: string,
  folder: Folder,
  isAskedByAddress: boolean,
  isWanted: IsWanted,
): ReadonlyArray<Entry> => {
  const { version = "", resolved: address, integrity } = folder
  return folder.isLink ? [local(name)] : npmEntries({ name, version, address, integrity, isAskedByAddress }, isWanted)
}

/** The dependencies that have no entry. `npm install` would resolve these anew, to versions that nobody has judged. */
const lackingEntries = (byPath: ReadonlyMap<string, Folder>): ReadonlyArray<Entry> => {
  const root = byPath.get("")?.fields
  return [...tableAt(root, "dependencies"), ...tableAt(root, "devDependencies")]
    .filter(
      ([name]) =>
        !byPath.has(`node_modules/${name}`) && !Object.hasOwn(Object(valueAt(root, "optionalDependencies")), name),
    )
    .map(([name]) => ({
      kind: "unchecked",
      name,
      reason: "is named as a dependency, but has no entry",
      gap: "unreadable_entry",
    }))
}

/**
 * Whether the entry was requested by address. That shows in `version` or, in the oldest files, in `from`, where a
 * registry's own tarball must not count.
 */
const isAskedInTree = ({ alias, from: written = "", version = "", resolved }: Folder): boolean => {
  const from = written.startsWith(`${alias}@`) ? splitSpecifier(written)[1] : written
  return isAddress(version) || (isAddress(from) && npmReleaseAt(resolved ?? from) === undefined)
}

const entriesInTree = (folder: Folder, isWanted: IsWanted): ReadonlyArray<Entry> =>
  toEntries(folder.alias ?? "", folder, isAskedInTree(folder), isWanted)

/**
 * The tree has no copy of package.json, so a top-level entry that no package requires is taken as the project's own
 * dependency.
 */
const addressesAtTop = (tree: ReadonlyArray<Folder>): ReadonlyArray<string> => {
  const required = new Set(tree.flatMap(({ fields }) => tableAt(fields, "requires").map(([name]) => name)))
  return tree
    .filter((folder) => folder.owner === "" && !required.has(folder.alias ?? "") && isAskedInTree(folder))
    .map(({ resolved, version }) => resolved ?? version ?? "")
}

const readTree = (tree: ReadonlyArray<Folder>, content: Content): ReadonlyArray<Entry> => {
  const isWanted = wantedSources(content, () => addressesAtTop(tree))
  const { projects, nodeAt } = graphOfTree(tree, content)
  return projects.concat(tree.flatMap((folder) => placed(nodeAt(folder), ...entriesInTree(folder, isWanted))))
}

const releaseOf = (entry: Entry): string | undefined => {
  if (entry.kind === "package") return `${entry.name}@${entry.version}`
  return entry.kind === "unchecked" && entry.gap === "unknown_address" ? entry.name : undefined
}

const isSamePin = (a: Folder, b: Folder | undefined): boolean =>
  b !== undefined &&
  !b.isLink &&
  (b.name ?? b.alias) === a.alias &&
  a.version === b.version &&
  a.resolved === b.resolved

/** Version 2 holds both forms, and npm 6 installs from the tree, so what only the tree has counts too. */
const onlyInTree = (differing: ReadonlyArray<Folder>, listed: ReadonlyArray<Entry>, isWanted: IsWanted) => {
  const known = new Set(differing.length === 0 ? [] : listed.map(releaseOf))
  const isNew = (entry: Entry): boolean => releaseOf(entry) !== undefined && !known.has(releaseOf(entry))
  return differing.flatMap((folder) =>
    entriesInTree(folder, isWanted)
      .filter(isNew)
      .flatMap((entry) => placed(nodeOf(folder), entry)),
  )
}

/** Versions 2 and 3 list folders. Those outside node_modules are the projects, and folders that a link lists. */
const readListed = (
  listed: ReadonlyArray<Folder>,
  tree: ReadonlyArray<Folder>,
  content: Content,
): ReadonlyArray<Entry> => {
  const byPath = new Map<string, Folder>()
  for (const folder of listed) byPath.set(folder.path, folder)
  const isWanted = wantedSources(content, () =>
    listed.flatMap(({ alias, fields }) => (alias === undefined ? addressesIn(fields) : [])),
  )
  const asked = new Set(listed.flatMap(({ fields }) => addressesIn(fields)))
  const { projects, nodeAt } = graphOfListed(byPath, content)
  const entries = listed.flatMap((folder) =>
    folder.alias === undefined
      ? []
      : placed(
          nodeAt(folder),
          ...toEntries(folder.name ?? folder.alias, folder, asked.has(folder.resolved ?? ""), isWanted),
        ),
  )
  const differing = tree.filter((folder) => !isSamePin(folder, byPath.get(folder.path)))
  return projects.concat(entries, lackingEntries(byPath), onlyInTree(differing, entries, isWanted))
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
    const { listed, tree } = foldersIn(content)
    return listed.length > 0 ? readListed(listed, tree, content) : readTree(tree, content)
  },
}

import { posix } from "node:path"
import { Array as Arrays, Predicate } from "effect"
import { tableAt, textAt, valueAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import type { Content, Entry, GraphNode, Link } from "../reader.ts"
import { declarationsIn, npmProject, packageJsonIn, workspacePatternsIn } from "./npm-project.ts"
import { type Folder, nameStartIn } from "./package-lock-folders.ts"

/** The root, which is "", and its workspaces. The other folders outside node_modules are dependencies by path. */
export const projectFoldersIn = (lockfile: unknown): ReadonlyArray<string> => {
  const patterns = workspacePatternsIn(valueAt(lockfile, "packages", ""))
  const paths = patterns.length === 0 ? [] : tableAt(lockfile, "packages").map(([path]) => path)
  return ["", ...paths.filter((path) => path !== "" && nameStartIn(path) === 0 && isInWorkspace(patterns, path))]
}

type Resolve = (name: string) => string | undefined

const mostStepsUp = 128

const folderAbove = (folder: string): string => {
  const modules = folder.lastIndexOf("/node_modules/")
  return folder.slice(0, modules < 0 ? Math.max(0, folder.lastIndexOf("/")) : modules)
}

/** Node's own rule: the nearest node_modules that has the name, going up from the folder. */
const resolverOf = (folders: ReadonlyArray<Folder>): ((from: string) => Resolve) => {
  const installed = new Map<string, Map<string, string>>()
  for (const { path, owner, alias, isLink, resolved } of folders) {
    if (alias === undefined) continue
    installed.set(owner, (installed.get(owner) ?? new Map()).set(alias, isLink ? (resolved ?? path) : path))
  }
  return (from) => {
    const scopes: Array<ReadonlyMap<string, string>> = []
    for (let folder = from, steps = 0; ; folder = ++steps < mostStepsUp ? folderAbove(folder) : "") {
      const scope = installed.get(folder)
      if (scope !== undefined) scopes.push(scope)
      if (folder === "") break
    }
    return (name) => {
      let id: string | undefined
      for (let rank = 0; id === undefined && rank < scopes.length; rank++) id = scopes[rank]?.get(name)
      return id
    }
  }
}

const addLinks = (links: Array<Link>, table: unknown, resolve: Resolve): void => {
  if (!Predicate.isObject(table)) return
  for (const name in table) {
    const id = resolve(name)
    const range = table[name]
    if (id !== undefined) links.push({ id, name, range: typeof range === "string" ? range : undefined })
  }
}

export const nodeOf = (
  { path, fields, integrity, position }: Folder,
  dependencies?: ReadonlyArray<Link>,
): GraphNode => ({
  id: dependencies && path,
  line: position()?.line,
  dependencies,
  // This is the mark that `npm ci --omit=dev` goes by.
  dev: fields.dev === true,
  digests: integrity?.split(" "),
  licenses: typeof fields.license === "string" ? [fields.license] : undefined,
})

export interface LockGraph {
  readonly projects: ReadonlyArray<Entry>
  /** A link to a workspace has none, since the workspace is a project. */
  readonly nodeAt: (folder: Folder) => GraphNode | undefined
}

const declaredBy = (manifest: unknown, resolve: Resolve) => ({
  declarations: declarationsIn(manifest),
  idsOf: ({ name }: { readonly name: string }) => Arrays.fromNullishOr(resolve(name)),
})

/** Versions 2 and 3 hold a copy of what each project's package.json asks for. */
export const graphOfListed = (byPath: ReadonlyMap<string, Folder>, content: Content): LockGraph => {
  const resolveFrom = resolverOf([...byPath.values()])
  const projectFolders = new Set(projectFoldersIn(content.json).flatMap((path) => byPath.get(path) ?? []))
  const linked = new Set<Folder>()
  return {
    projects: [...projectFolders].map(({ path, name, version, fields, position }) =>
      npmProject(packageJsonIn(content, path), {
        id: path,
        name: name ?? (path === "" ? textAt(content.json, "name") : posix.basename(path)),
        version,
        line: position()?.line,
        ...declaredBy(fields, resolveFrom(path)),
      }),
    ),
    nodeAt: (installed) => {
      const folder = installed.isLink ? byPath.get(installed.resolved ?? installed.path) : installed
      if (folder === undefined || projectFolders.has(folder)) return undefined
      if (installed.isLink && linked.size === linked.add(folder).size) return undefined
      const links: Array<Link> = []
      const resolve = resolveFrom(folder.path)
      addLinks(links, folder.fields.dependencies, resolve)
      addLinks(links, folder.fields.optionalDependencies, resolve)
      addLinks(links, folder.fields.peerDependencies, resolve)
      return nodeOf(folder, links)
    },
  }
}

/** In version 1, only package.json tells which of the entries at the top of the tree the project asks for. */
export const graphOfTree = (tree: ReadonlyArray<Folder>, content: Content): LockGraph => {
  const resolveFrom = resolverOf(tree)
  const manifest = packageJsonIn(content, "")
  const [name, version] = [textAt(content.json, "name"), textAt(content.json, "version")]
  const root = npmProject(manifest, { id: "", name, version, ...declaredBy(manifest.value, resolveFrom("")) })
  return {
    projects: manifest.value === undefined ? [] : [root],
    nodeAt: (folder) => {
      const links: Array<Link> = []
      addLinks(links, folder.fields.requires, resolveFrom(folder.path))
      // Before npm 5 there was no `requires`, and a package had all that it needed below it.
      addLinks(links, folder.fields.requires ? undefined : folder.fields.dependencies, resolveFrom(folder.path))
      return folder.owner === "" ? nodeOf(folder, links) : { ...nodeOf(folder, links), direct: false }
    },
  }
}

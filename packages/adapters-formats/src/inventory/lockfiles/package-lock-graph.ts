import { posix } from "node:path"
import { Array as Arrays, Predicate } from "effect"
import { tableAt, textAt, valueAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import { declarationsIn, type LockedProject, npmProject, packageJsonIn, workspacePatternsIn } from "../npm-project.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import type { Position } from "../positions/position.ts"
import type { Content, Entry, GraphNode, Link } from "../reader.ts"

export const installFolder = /^(?:.*\/)?node_modules\//

/** An entry of either form, under the path that it is installed at. */
export interface Folder {
  readonly path: string
  readonly entry: unknown
  readonly position: Position | undefined
}

/** The root, which is "", and its workspaces. The other folders outside node_modules are dependencies by path. */
export const projectFoldersIn = (lockfile: unknown): ReadonlyArray<string> => {
  const patterns = workspacePatternsIn(valueAt(lockfile, "packages", ""))
  const paths = patterns.length === 0 ? [] : tableAt(lockfile, "packages").map(([path]) => path)
  return ["", ...paths.filter((path) => path !== "" && !installFolder.test(path) && isInWorkspace(patterns, path))]
}

/** Node's own rule: the nearest node_modules that has the name, going up from the folder. */
const resolverOf = (folders: ReadonlyArray<Folder>) => {
  const installed = new Map<string, Map<string, string>>()
  for (const { path, entry } of folders) {
    const prefix = installFolder.exec(path)?.[0]
    if (prefix === undefined) continue
    const owner = prefix.slice(0, -"/node_modules/".length)
    const target = valueAt(entry, "link") === true ? textAt(entry, "resolved") : undefined
    installed.set(owner, (installed.get(owner) ?? new Map()).set(path.slice(prefix.length), target ?? path))
  }
  return (from: string): ((name: string) => string | undefined) => {
    const scopes: Array<ReadonlyMap<string, string>> = []
    // No file system has a longer path, and each step up costs the path's length.
    for (let folder = from.slice(0, 4096); ; folder = folder.slice(0, Math.max(0, folder.lastIndexOf("/")))) {
      const scope = installed.get(folder)
      if (scope !== undefined) scopes.push(scope)
      if (folder === "") return (name) => scopes.find((each) => each.has(name))?.get(name)
    }
  }
}

const linksIn = (entry: unknown, keys: ReadonlyArray<string>, resolve: (name: string) => string | undefined) => {
  const links: Array<Link> = []
  for (const key of keys) {
    const table = valueAt(entry, key)
    if (!Predicate.isObject(table)) continue
    for (const name of Object.keys(table)) {
      const [id, range] = [resolve(name), table[name]]
      if (id !== undefined) links.push({ id, name, range: Predicate.isString(range) ? range : undefined })
    }
  }
  return links
}

const nodeOf = ({ path, entry, position }: Folder, dependencies: ReadonlyArray<Link>): GraphNode => {
  const license = textAt(entry, "license")
  return {
    id: path,
    line: position?.line,
    dependencies,
    // This is the mark that `npm ci --omit=dev` goes by.
    dev: valueAt(entry, "dev") === true,
    digests: textAt(entry, "integrity")?.split(" "),
    licenses: license === undefined ? undefined : [license],
  }
}

export interface LockGraph {
  readonly projects: ReadonlyArray<Entry>
  /** By install path. A link to a workspace has none, since the workspace is a project. */
  readonly nodes: ReadonlyMap<string, GraphNode>
}

const needs = ["dependencies", "optionalDependencies", "peerDependencies"]

/** Versions 2 and 3 hold a copy of what each project's package.json asks for. */
export const graphOfFolders = (content: Content): LockGraph => {
  const positions = jsonPositions(content.text).at("packages")
  const folders = tableAt(content.json, "packages").map(([path, entry]) => ({
    path,
    entry,
    position: positions?.at(path),
  }))
  const byPath = new Map(folders.map((folder) => [folder.path, folder]))
  const resolveFrom = resolverOf(folders)
  const projectFolders = new Set(projectFoldersIn(content.json).filter((path) => byPath.has(path)))
  const nodes = new Map<string, GraphNode>()
  for (const { path, entry } of folders) {
    if (!installFolder.test(path)) continue
    const folder = byPath.get(valueAt(entry, "link") === true ? (textAt(entry, "resolved") ?? path) : path)
    if (folder === undefined || projectFolders.has(folder.path)) continue
    nodes.set(path, nodeOf(folder, linksIn(folder.entry, needs, resolveFrom(folder.path))))
  }
  const projects = [...projectFolders].map((path) => {
    const { entry, position } = byPath.get(path) ?? {}
    const resolve = resolveFrom(path)
    return npmProject(packageJsonIn(content, path), {
      id: path,
      name: textAt(entry, "name") ?? (path === "" ? textAt(content.json, "name") : posix.basename(path)),
      version: textAt(entry, "version"),
      line: position?.line,
      declarations: declarationsIn(entry),
      idsOf: ({ name }) => Arrays.fromNullishOr(resolve(name)),
    })
  })
  return { projects, nodes }
}

/** Version 1 is a tree, and only package.json tells which of the entries at its top the project asks for. */
export const graphOfTree = (content: Content): LockGraph => {
  const top: Folder = { path: "", entry: content.json, position: jsonPositions(content.text) }
  const all = [top]
  for (const { path, entry, position } of all) {
    for (const [name, nested] of tableAt(entry, "dependencies")) {
      all.push({ path: nestedPath(path, name), entry: nested, position: position?.at("dependencies")?.at(name) })
    }
  }
  const folders = all.slice(1)
  const resolveFrom = resolverOf(folders)
  const manifest = packageJsonIn(content, "")
  const resolve = resolveFrom("")
  const project: LockedProject = {
    id: "",
    name: textAt(content.json, "name"),
    version: textAt(content.json, "version"),
    declarations: declarationsIn(manifest.value),
    idsOf: ({ name }) => Arrays.fromNullishOr(resolve(name)),
  }
  const nodeAt = (folder: Folder): GraphNode => ({
    ...nodeOf(folder, linksIn(folder.entry, ["requires"], resolveFrom(folder.path))),
    ...(folder.path.includes("/node_modules/") && { direct: false }),
  })
  return {
    projects: manifest.value === undefined ? [] : [npmProject(manifest, project)],
    nodes: new Map(folders.map((folder) => [folder.path, nodeAt(folder)])),
  }
}

export const nestedPath = (parent: string, name: string): string => `${parent && `${parent}/`}node_modules/${name}`

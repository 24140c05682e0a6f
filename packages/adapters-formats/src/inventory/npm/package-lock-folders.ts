import { Predicate } from "effect"
import { jsonPositions } from "../positions/json-positions.ts"
import type { Position } from "../positions/position.ts"
import type { Content } from "../reader.ts"

type Table = Readonly<Record<string, unknown>>

/** An entry of either form of the file. Its fields are checked by hand, since a schema would take longer than the rest. */
export interface Folder {
  /** Where it is installed. */
  readonly path: string
  /** The name that it is installed under. Undefined outside node_modules, where the projects and linked folders are. */
  readonly alias: string | undefined
  /** The folder whose node_modules it is in. */
  readonly owner: string
  readonly name: string | undefined
  readonly version: string | undefined
  readonly resolved: string | undefined
  readonly integrity: string | undefined
  readonly from: string | undefined
  readonly isLink: boolean
  readonly fields: Table
  /** Looked up only when it is needed, which for most of version 2's tree is never. */
  readonly position: () => Position | undefined
}

const nothing: Table = {}

const tableIn = (owner: unknown, key: string, path: string): Table => {
  const value = Predicate.isObject(owner) ? (owner[key] ?? nothing) : nothing
  if (Predicate.isObject(value)) return value
  throw new Error(`"${key}"${path && ` of "${path}"`} is not an object`)
}

const textIn = (fields: Table, key: string, path: string): string | undefined => {
  const value = fields[key] ?? undefined
  if (value === undefined || typeof value === "string") return value
  throw new Error(`"${key}" of "${path}" is not a string`)
}

const toFolder = (
  path: string,
  owner: string,
  alias: string | undefined,
  fields: unknown,
  position: Folder["position"],
): Folder => {
  if (!Predicate.isObject(fields)) throw new Error(`"${path}" is not an object`)
  const { link = false, resolved } = fields
  if (link !== null && typeof link !== "boolean") throw new Error(`"link" of "${path}" is not a boolean`)
  return {
    path,
    alias,
    owner,
    name: textIn(fields, "name", path),
    version: textIn(fields, "version", path),
    // Version 1 has `false` here for a bundled package.
    resolved: typeof resolved === "string" ? resolved : undefined,
    integrity: textIn(fields, "integrity", path),
    from: textIn(fields, "from", path),
    isLink: link === true,
    fields,
    position,
  }
}

/** No file system allows more, and every entry below a folder repeats its path. */
const longestPath = 4096

const modules = "node_modules/"

/** Where the name starts in an install path, or 0. */
export const nameStartIn = (path: string): number => {
  const at = `/${path}`.lastIndexOf(`/${modules}`)
  return at < 0 ? 0 : at + modules.length
}

/** The two forms of the file: `packages`, from version 2 on, and the tree under `dependencies`, up to version 2. */
export const foldersIn = ({ json, text }: Content) => {
  const positions = jsonPositions(text)
  const packages = tableIn(json, "packages", "")
  const listed = Object.keys(packages).map((path) => {
    const start = nameStartIn(path)
    const owner = path.slice(0, Math.max(0, start - modules.length - 1))
    const alias = start === 0 ? undefined : path.slice(start)
    return toFolder(path, owner, alias, packages[path], () => positions.at("packages")?.at(path))
  })
  const tree: Array<Folder> = []
  const addBelow = (owner: string, fields: unknown, position: Folder["position"]): void => {
    const nested = tableIn(fields, "dependencies", owner)
    for (const alias of Object.keys(nested)) {
      if (owner.length > longestPath) throw new Error(`an entry's path has more than ${longestPath} characters`)
      const path = `${owner && `${owner}/`}${modules}${alias}`
      tree.push(toFolder(path, owner, alias, nested[alias], () => position()?.at("dependencies")?.at(alias)))
    }
  }
  addBelow("", json, () => positions)
  for (const { path, fields, position } of tree) addBelow(path, fields, position)
  return { listed, tree }
}

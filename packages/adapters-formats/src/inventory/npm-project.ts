import { posix } from "node:path"
import { Predicate, Result } from "effect"
import { tableAt, textAt } from "./manifests/document.ts"
import { jsonPositions } from "./positions/json-positions.ts"
import { lineAt, type Position } from "./positions/position.ts"
import type { Entry, Neighbours } from "./reader.ts"

export interface PackageJson {
  /** From the lockfile's folder. */
  readonly path: string
  /** Undefined if the file is missing or broken. */
  readonly json: unknown
  readonly positions: Position | undefined
}

export const packageJsonPath = (folder: string): string => posix.join(folder, "package.json")

export const packageJsonIn = ({ companion }: Neighbours, folder: string): PackageJson => {
  const path = packageJsonPath(folder)
  const text = companion(path) ?? ""
  const json = Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)))
  return { path, json, positions: json === undefined ? undefined : jsonPositions(text) }
}

export interface Declaration {
  readonly name: string
  readonly range: string | undefined
  readonly dev: boolean
  /** The table of package.json that it is in. */
  readonly table: string
}

const tables = ["peerDependencies", "devDependencies", "dependencies", "optionalDependencies"]

/**
 * What a package.json, or a lockfile's copy of one, asks for. A peer that is also a development dependency is installed
 * for development only: in production the project's own user provides it.
 */
export const declarationsIn = (manifest: unknown): ReadonlyArray<Declaration> => {
  const all = tables.flatMap((table) =>
    tableAt(manifest, table).map(([name, range]) => ({
      name,
      range: Predicate.isString(range) ? range : undefined,
      dev: table === "devDependencies",
      table,
    })),
  )
  const installed = new Set(all.flatMap(({ name, table }) => (table === "peerDependencies" ? [] : [name])))
  return all.filter(({ name, table }) => table !== "peerDependencies" || !installed.has(name))
}

export interface LockedProject {
  readonly id: string
  readonly name?: string | undefined
  readonly version?: string | undefined
  readonly line?: number | undefined
  /** Each with the id of the entry that it resolves to, if there is one. */
  readonly links: ReadonlyArray<Declaration & { readonly id: string | undefined }>
}

/** A root or a workspace, with the lines of its package.json. */
export const npmProject = (
  { path, json, positions }: PackageJson,
  { id, name, version, line, links }: LockedProject,
): Entry => {
  const lineOf = ({ name, table }: Declaration): number | undefined =>
    [table, ...tables].map((each) => lineAt(positions, each, name)).find(Predicate.isNotUndefined)
  return {
    kind: "project",
    ecosystem: "npm",
    name: textAt(json, "name") ?? name ?? "",
    version: textAt(json, "version") ?? version,
    manifest: path,
    node: {
      id,
      line,
      dependencies: links.flatMap((link) =>
        link.id === undefined
          ? []
          : { id: link.id, name: link.name, range: link.range, dev: link.dev, line: lineOf(link) },
      ),
    },
  }
}

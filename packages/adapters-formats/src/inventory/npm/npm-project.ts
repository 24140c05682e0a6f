import { posix } from "node:path"
import { Predicate } from "effect"
import { type CompanionDocument, companionDocument } from "../companion-document.ts"
import { tableAt, textAt, textsAt, valueAt } from "../manifests/document.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import type { Entry, Link, Neighbours } from "../reader.ts"

export const packageJsonPath = (folder: string): string => posix.join(folder, "package.json")

export const packageJsonIn = (neighbours: Neighbours, folder: string): CompanionDocument =>
  companionDocument(neighbours, packageJsonPath(folder), JSON.parse, jsonPositions)

export const workspacePatternsIn = (manifest: unknown): ReadonlyArray<string> => [
  ...textsAt(manifest, "workspaces"),
  ...textsAt(manifest, "workspaces", "packages"),
]

export interface Declaration {
  readonly name: string
  readonly range: string | undefined
  readonly dev: boolean | null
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
  readonly declarations: ReadonlyArray<Declaration>
  /** The entries that a declaration resolves to. */
  readonly idsOf: (declaration: Declaration) => ReadonlyArray<string>
}

/** A root or a workspace, with the lines of its package.json. */
export const npmProject = (
  { path, value, positions }: CompanionDocument,
  { id, name, version, line, declarations, idsOf }: LockedProject,
): Entry => {
  const linksOf = (declaration: Declaration): ReadonlyArray<Link> => {
    const { name, range, table } = declaration
    // The lockfile's copy may be older than a move out of `devDependencies`.
    const isNeeded = ["dependencies", "optionalDependencies"].some((each) => valueAt(value, each, name) !== undefined)
    const line = [table, ...tables].map((each) => lineAt(positions, each, name)).find(Predicate.isNotUndefined)
    return idsOf(declaration).map((id) => ({ id, name, range, dev: isNeeded ? false : declaration.dev, line }))
  }
  return {
    kind: "project",
    ecosystem: "npm",
    name: textAt(value, "name") ?? name ?? "",
    version: textAt(value, "version") ?? version,
    manifest: path,
    node: { id, line, dependencies: declarations.flatMap(linksOf) },
  }
}

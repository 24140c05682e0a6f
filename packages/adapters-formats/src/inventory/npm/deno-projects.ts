import { posix } from "node:path"
import { Predicate } from "effect"
import { denoImportsIn } from "../manifests/deno.ts"
import { tableAt, textsAt, valueAt } from "../manifests/document.ts"
import { lineAt } from "../positions/position.ts"
import { type Entry, type Link, local, type Neighbours } from "../reader.ts"
import { declarationsIn, packageJsonIn } from "./npm-project.ts"
import { splitSpecifier, unaliased } from "./npm-specifier.ts"

const partsOf = (specifier: string) => splitSpecifier(specifier.replace(/^(npm|jsr):/, ""))

interface Resolution {
  readonly idOf: (specifier: string) => string
  /** Code may import a package by its specifier alone, and that may be one that a tool for development brings too. */
  readonly hasUndeclared: boolean
}

const projectIn = (
  neighbours: Neighbours,
  folder: string,
  locked: unknown,
  { idOf, hasUndeclared }: Resolution,
): Entry => {
  const config = ["deno.json", "deno.jsonc"]
    .map((name) => posix.join(folder, name))
    .find((path) => neighbours.companion(path) !== undefined)
  const imports = new Map(
    denoImportsIn((config && neighbours.companion(config)) || "").map((each) => [each.name, each]),
  )
  const { path, value, positions } = packageJsonIn(neighbours, folder)
  const declared = new Map(declarationsIn(value).map((each) => [unaliased(each.name, each.range ?? "")[0], each]))
  const linkTo = (specifier: string): Link => {
    const [name, range] = partsOf(specifier)
    return { id: idOf(specifier), name, range }
  }
  const dependencies = [
    // An import map does not say what only the tests import.
    ...textsAt(locked, "dependencies").map((specifier) => ({
      ...linkTo(specifier),
      dev: null,
      file: config,
      line: imports.get(partsOf(specifier)[0])?.line,
    })),
    ...textsAt(locked, "packageJson", "dependencies").map((specifier) => {
      const { name = "", table = "", dev = null } = declared.get(partsOf(specifier)[0]) ?? {}
      return {
        ...linkTo(specifier),
        dev: dev && hasUndeclared ? null : dev,
        file: path,
        line: lineAt(positions, table, name),
      }
    }),
  ]
  return { kind: "project", name: folder === "." ? "" : folder, manifest: config ?? path, node: { dependencies } }
}

/** The projects in the `workspace` table of deno.lock: the root, and then the members. */
export const denoProjects = (
  neighbours: Neighbours,
  workspace: unknown,
  specifiers: ReadonlyArray<string>,
  idOf: (specifier: string) => string,
): ReadonlyArray<Entry> => {
  if (!Predicate.isObject(workspace)) return []
  const members = tableAt(valueAt(workspace, "members"))
  const declared = new Set(
    [workspace, ...members.map(([, member]) => member)]
      .flatMap((locked) => [...textsAt(locked, "dependencies"), ...textsAt(locked, "packageJson", "dependencies")])
      .map(idOf),
  )
  const resolution = { idOf, hasUndeclared: specifiers.some((specifier) => !declared.has(idOf(specifier))) }
  return [
    projectIn(neighbours, ".", workspace, resolution),
    ...members.flatMap(([folder, member]) => [local(folder), projectIn(neighbours, folder, member, resolution)]),
  ]
}

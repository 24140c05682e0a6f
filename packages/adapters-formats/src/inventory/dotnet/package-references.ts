import { posix } from "node:path"
import { Array as Arrays, Result } from "effect"
import type { Neighbours } from "../reader.ts"
import { type PackageItem, readMsbuildFile } from "./msbuild-file.ts"
import { Properties } from "./properties.ts"

export interface PackageReference {
  readonly name: string
  /** As written, with properties resolved. Empty if no file at hand sets it. */
  readonly version: string
  readonly isForTests: boolean
  readonly isForBuild: boolean
  /** Where the version is set, or else the reference itself. */
  readonly file: string
  readonly line: number
}

type Item = PackageItem & { readonly file: string }

const [mostFoldersUp, mostImports] = [12, 50]

/** MSBuild imports the nearest file of each such name by itself. */
const nearest = ({ companion }: Neighbours, folder: string, name: string): string | undefined =>
  Arrays.makeBy(mostFoldersUp, (steps) => posix.join(folder, "../".repeat(steps), name)).find(
    (path) => companion(path) !== undefined,
  )

const importedBy = (neighbours: Neighbours, file: string, written: string): string | undefined => {
  const folder = posix.dirname(file)
  const [, above] = /GetPathOfFileAbove\('?([\w.]+)/i.exec(written) ?? []
  if (above !== undefined) return nearest(neighbours, posix.join(folder, ".."), above)
  const path = written.replaceAll("\\", "/").replace(/^\$\(MSBuildThisFileDirectory\)\/?/i, "")
  return /\.(props|targets)$/i.test(path) && !/[$*]|^\//.test(path) ? posix.join(folder, path) : undefined
}

/** The versions that the last of some items leave standing: a conditional one may not replace those before it. */
const inForce = (items: ReadonlyArray<Item>): ReadonlyArray<Item> =>
  items.slice(
    Math.max(
      0,
      items.findLastIndex(({ isConditional }) => !isConditional),
    ),
  )

/**
 * The packages that a project asks for, with the files that MSBuild would import around it. Conditions are taken to
 * hold either way, so a package comes once for each version that it may have. `file` is the project's path among its
 * neighbours.
 */
export const packageReferencesOf = (
  neighbours: Neighbours,
  file: string,
  text: string,
): ReadonlyArray<PackageReference> => {
  const [properties, seen] = [new Properties(), new Set([file])]
  const items: Array<Item> = []
  const evaluate = (path: string, content: string, mayNotApply: boolean): void => {
    // A broken file among the imports is reported by itself, and what it would have set stays unresolved here.
    for (const found of Result.getOrElse(
      Result.try(() => readMsbuildFile(content)),
      () => [],
    )) {
      const statement = { ...found, isConditional: found.isConditional || mayNotApply }
      if (statement.kind === "property") properties.set(statement)
      else if (statement.kind !== "import") items.push({ ...statement, file: path })
      else include(importedBy(neighbours, path, statement.path), statement.isConditional)
    }
  }
  const include = (path: string | undefined, mayNotApply = false): void => {
    if (path === undefined || seen.has(path) || seen.size > mostImports) return
    seen.add(path)
    evaluate(path, neighbours.companion(path) ?? "<Project/>", mayNotApply)
  }
  const folder = posix.dirname(file)
  include(nearest(neighbours, folder, "Directory.Build.props"))
  include(nearest(neighbours, folder, "Directory.Packages.props"))
  evaluate(file, text, false)
  include(nearest(neighbours, folder, "Directory.Build.targets"))

  const references = items.filter(({ kind }) => kind === "reference")
  const setters = Arrays.groupBy(
    items.filter(({ kind, version }) => kind !== "reference" && version !== undefined),
    ({ kind, name }): string => `${kind} ${name.toLowerCase()}`,
  )
  const isForTests =
    properties.isSurelyOn("IsTestProject") ??
    references.some(({ name, isConditional }) => /^Microsoft\.NET\.Test\.Sdk$/i.test(name) && !isConditional)
  return references.flatMap((reference) => {
    const settersOf = (kind: string) => (setters[`${kind} ${reference.name.toLowerCase()}`] ?? []).slice(-mostImports)
    const central = reference.version === undefined ? inForce(settersOf("version")) : []
    const own = central.length > 0 ? central : [reference]
    const updates = inForce(settersOf("update"))
    const sources = updates[0]?.isConditional === false ? updates : [...own, ...updates]
    return sources.flatMap(({ version = "", file, line }) =>
      properties.expand(version).map((expanded) => ({
        name: properties.expand(reference.name)[0] ?? reference.name,
        version: expanded,
        isForTests,
        isForBuild: reference.isForBuild,
        file,
        line,
      })),
    )
  })
}

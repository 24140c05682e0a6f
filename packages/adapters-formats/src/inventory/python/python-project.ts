import { posix } from "node:path"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Predicate } from "effect"
import { parse } from "smol-toml"
import { companionDocument } from "../companion-document.ts"
import { scopeOfGroups } from "../group-scope.ts"
import { listAt, tableAt, textAt, valueAt } from "../manifests/document.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import type { Link, Neighbours, ProjectEntry } from "../reader.ts"

export interface PythonDeclaration {
  /** Normalised. */
  readonly name: string
  readonly range: string | undefined
  readonly dev: boolean | null
  readonly line: number | undefined
}

export interface Pyproject {
  readonly path: string
  readonly name: string
  readonly version: string | undefined
  readonly declarations: ReadonlyArray<PythonDeclaration>
  /** False if a build backend works out the dependencies, so that `declarations` lack them. */
  readonly isWhole: boolean
}

export const pyprojectPath = (folder: string): string => posix.join(folder, "pyproject.toml")

/** The name and the range of a line of PEP 508. */
export const splitRequirement = (line: string): Pick<PythonDeclaration, "name" | "range"> | undefined => {
  const [, name, range] = /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?([^;@#]*)/i.exec(line.trim()) ?? []
  return name === undefined ? undefined : { name: pypiName(name), range: range?.replace(/[()\s]/g, "") || undefined }
}

/** The edges for lines of PEP 508. `idsOf` gives the entries of a normalised name. */
export const linksOfRequirements = (
  lines: ReadonlyArray<string>,
  idsOf: (name: string) => ReadonlyArray<string>,
): ReadonlyArray<Link> =>
  lines
    .flatMap((line) => splitRequirement(line) ?? [])
    .flatMap((asked) => idsOf(asked.name).map((id) => ({ ...asked, id })))

type Section = readonly [keys: ReadonlyArray<string>, dev: boolean | null]

/** What the pyproject.toml of a folder asks for, in the standard's tables and in those of Poetry, uv and PDM. */
export const pyprojectIn = (neighbours: Neighbours, folder = ""): Pyproject | undefined => {
  const { path, value, positions } = companionDocument(neighbours, pyprojectPath(folder), parse, tomlPositions)
  if (value === undefined) return undefined
  const namesIn = (...keys: ReadonlyArray<string>) => tableAt(value, ...keys).map(([name]) => name)
  const groupsIn = (...keys: ReadonlyArray<string>) =>
    namesIn(...keys).map((name): Section => [[...keys, name], scopeOfGroups([name])])
  const lists: ReadonlyArray<Section> = [
    [["project", "dependencies"], false],
    // Whoever installs the project can ask for an extra, whatever it is called.
    ...groupsIn("project", "optional-dependencies").map(([keys]): Section => [keys, false]),
    ...groupsIn("dependency-groups"),
    ...groupsIn("tool", "pdm", "dev-dependencies").map(([keys]): Section => [keys, true]),
    [["tool", "uv", "dev-dependencies"], true],
  ]
  const tables: ReadonlyArray<Section> = [
    [["tool", "poetry", "dependencies"], false],
    [["tool", "poetry", "dev-dependencies"], true],
    ...groupsIn("tool", "poetry", "group").map(([keys, dev]): Section => [[...keys, "dependencies"], dev]),
  ]
  const listed = lists.flatMap(([keys, dev]) =>
    listAt(value, ...keys).flatMap((item, index) => {
      const requirement = Predicate.isString(item) ? splitRequirement(item) : undefined
      return requirement === undefined ? [] : { ...requirement, dev, line: lineAt(positions, ...keys, index) }
    }),
  )
  const tabled = tables.flatMap(([keys, dev]) =>
    tableAt(value, ...keys).map(([name, written]) => ({
      name: pypiName(name),
      range: textAt(written) ?? textAt(written, "version"),
      dev,
      line: lineAt(positions, ...keys, name),
    })),
  )
  const about = (key: string) => textAt(value, "project", key) ?? textAt(value, "tool", "poetry", key)
  return {
    path,
    name: about("name") ?? "",
    version: about("version"),
    declarations: [...listed, ...tabled.filter(({ name }) => name !== "python")],
    isWhole:
      valueAt(value, "tool", "poetry", "dependencies") !== undefined ||
      (valueAt(value, "project") !== undefined &&
        !listAt(value, "project", "dynamic").some((key) => key === "dependencies" || key === "optional-dependencies")),
  }
}

/** The root of a lockfile that has no entry for it. `idsOf` gives the entries of a normalised name. */
export const pythonProject = (
  { path, name, version, declarations, isWhole }: Pyproject,
  idsOf: (name: string) => ReadonlyArray<string>,
): ProjectEntry => ({
  kind: "project",
  ecosystem: "PyPI",
  name,
  version,
  manifest: path,
  node: {
    dependencies: declarations.flatMap((declared) =>
      // What the file does not list may need a development dependency too.
      idsOf(declared.name).map((id) => ({ ...declared, id, dev: declared.dev && !isWhole ? null : declared.dev })),
    ),
  },
})

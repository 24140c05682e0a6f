import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import * as pep440 from "@renovatebot/pep440"
import { coerce } from "semver"
import { parse } from "smol-toml"
import { requirements } from "../python/requirements.reader.ts"
import { tableAt, textAt, textsAt, valueAt } from "./document.ts"
import { captures, type Dependency, exactly, inSemverRange, type Manifest, type ManifestKind, run } from "./manifest.ts"

export const pythonLockCommands = {
  "uv.lock": "uv lock",
  "poetry.lock": "poetry lock",
  "Pipfile.lock": "pipenv lock",
  "pdm.lock": "pdm lock",
}

const lockedBy = [...Object.keys(pythonLockCommands), "requirements.txt", "pylock.toml"]

export const inPep440Range =
  (range: string) =>
  (version: string): boolean =>
    range.length > maxVersionLength ||
    !pep440.valid(version) ||
    !pep440.validRange(range) ||
    pep440.satisfies(version, range, { prereleases: true })

/** pip-compile and `pip freeze` leave these out. */
const packagingTools = /^(pip|setuptools|wheel|distribute)$/i

const fromRequirement = (line: string): ReadonlyArray<Dependency> => {
  const [, name, range = "", marker] = /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?([^;]*)(;)?/i.exec(line.trim()) ?? []
  if (name === undefined) return []
  const isConditional = marker !== undefined || /[@:]/.test(range) || packagingTools.test(name)
  return [{ name, accepts: inPep440Range(range.replace(/[()\s]/g, "")), isConditional }]
}

const fromLines = (text: string): ReadonlyArray<Dependency> =>
  text.split("\n").flatMap((line) => fromRequirement(line.split("#")[0] ?? ""))

/** An entry of Poetry's or Pipenv's tables: a range, a table with one, or a list of tables for several platforms. */
const fromTableEntry = ([name, written]: readonly [string, unknown]): ReadonlyArray<Dependency> => {
  if (name === "python" || valueAt(written, "path") !== undefined) return []
  const range = textAt(written) ?? textAt(written, "version")
  const hasMarker = tableAt(written).some(([key]) => /markers|python|platform|os_name/.test(key))
  if (range === undefined || hasMarker) return [{ name, isConditional: true }]
  const accepts = /^(\^|~(?!=))/.test(range)
    ? (version: string) => inSemverRange(range.replaceAll(",", " "))(coerce(version)?.version ?? version)
    : (exactly("PyPI", range) ?? inPep440Range(range))
  return [{ name, accepts, isConditional: packagingTools.test(name) }]
}

const readPyproject = (text: string): Manifest => {
  const toml = parse(text)
  const poetry = valueAt(toml, "tool", "poetry")
  const groups = [
    ...tableAt(toml, "project", "optional-dependencies"),
    ...tableAt(toml, "dependency-groups"),
    ...tableAt(toml, "tool", "pdm", "dev-dependencies"),
  ]
  const listed = [
    ...textsAt(toml, "project", "dependencies"),
    ...textsAt(toml, "tool", "uv", "dev-dependencies"),
    ...groups.flatMap(([, group]) => textsAt(group)),
  ]
  const tabled = [
    ...tableAt(poetry, "dependencies"),
    ...tableAt(poetry, "dev-dependencies"),
    ...tableAt(poetry, "group").flatMap(([, group]) => tableAt(group, "dependencies")),
  ]
  const overrides = textsAt(toml, "tool", "uv", "override-dependencies").flatMap(fromRequirement)
  const pdmRemedy = valueAt(toml, "tool", "pdm") === undefined ? undefined : run(pythonLockCommands["pdm.lock"])
  return {
    name: textAt(toml, "project", "name") ?? textAt(poetry, "name"),
    dependencies: [...listed.flatMap(fromRequirement), ...tabled.flatMap(fromTableEntry)],
    hasUnnamed: textsAt(toml, "project", "dynamic").includes("dependencies"),
    overridden: overrides.map(({ name }) => name),
    remedy: poetry === undefined ? pdmRemedy : run(pythonLockCommands["poetry.lock"]),
  }
}

const readPipfile = (text: string): Manifest => ({
  dependencies: tableAt(parse(text))
    .filter(([section]) => !["source", "requires", "scripts", "pipenv"].includes(section))
    .flatMap(([, packages]) => tableAt(packages).flatMap(fromTableEntry)),
})

const readSetupPy = (text: string): Manifest => {
  const code = text.replace(/(^|[ \t])#.*/gm, "")
  const variable = /\binstall_requires\s*=\s*(\w{1,100})\s*[,)]/.exec(code)?.[1] ?? "install_requires"
  const listOfTexts = String.raw`\[((?:[\s,]|"[^"\n]*"|'[^'\n]*'){0,5000})\]`
  const list = new RegExp(String.raw`\b${variable}\s*=\s*${listOfTexts}`).exec(code)?.[1] ?? ""
  return {
    dependencies: captures(list, /("[^"]*"|'[^']*')/g).flatMap((quoted) => fromRequirement(quoted.slice(1, -1))),
    hasUnnamed: /\b(install_requires|extras_require)\b(?!\s*=\s*(\[\s*\]|\{\s*\}))/.test(code),
  }
}

const readSetupCfg = (text: string): Manifest => {
  const value = /^install_requires[ \t]*=(.*(?:\n(?:[ \t#].*)?){0,5000})/m.exec(text)?.[1] ?? ""
  return {
    dependencies: value.includes("file:") ? [] : fromLines(value),
    hasUnnamed: value.includes("file:") || /^\[options\.extras_require\]/m.test(text),
  }
}

const python = { ecosystem: "PyPI", lockedBy } as const

export const pythonKinds: ReadonlyArray<ManifestKind> = [
  { ...python, paths: /(^|\/)pyproject\.toml$/i, remedy: run("uv lock"), read: readPyproject },
  { ...python, paths: /(^|\/)Pipfile$/i, remedy: run("pipenv lock"), read: readPipfile },
  {
    ...python,
    paths: /(^|\/)setup\.py$/i,
    remedy: run("pip-compile --all-extras -o requirements.txt setup.py"),
    read: readSetupPy,
  },
  {
    ...python,
    paths: /(^|\/)setup\.cfg$/i,
    remedy: run("pip-compile --all-extras -o requirements.txt setup.cfg"),
    read: readSetupCfg,
  },
  {
    ...python,
    paths: /(^|\/)((?=[^/]*requirements)[^/]+|requirements\/(?!constraints)[^/]+)\.in$/i,
    reader: requirements,
    remedy: "Run `pip-compile` on it.",
    read: (text) => ({ dependencies: fromLines(text) }),
  },
  {
    ...python,
    paths: /(^|\/)requirements(-dev)?\.lock$/i,
    isUnknownFormat: true,
    reader: requirements,
    remedy: "Name it on the command line, or copy it to requirements.txt.",
    read: (text) => ({ dependencies: fromLines(text) }),
  },
]

import { readdirSync, readFileSync } from "node:fs"
import { posix } from "node:path"
import { expect, it } from "vitest"

/** A folder of the domain imports only itself and the rows above its own. */
const rows = [
  ["kernel"],
  ["identity", "packages"],
  ["sync"],
  ["intel"],
  ["policy"],
  ["notifications", "inventory"],
  ["firewall"],
  ["evidence", "research"],
  ["surfaces"],
]

/** The other workspaces that each may import. An adapter is in no entry, and so imports the domain alone. */
const allowedWorkspaces = {
  domain: /^$/,
  library: /^(domain|adapters-.+)$/,
  cli: /^(domain|adapters-.+|library)$/,
  console: /^(domain|adapters-http)$/,
}

/** Folders that are about an adapter's own technology, and not about a feature. */
const technicalFolders = {
  "adapters-formats": [],
  "adapters-http": ["api", "console", "graphql", "mcp", "server"],
  "adapters-index": ["files"],
  "adapters-mcp": ["protocol", "table", "transport"],
  "adapters-sql": ["database", "embedded", "migrations", "operation"],
  "adapters-upstream": ["web"],
}

const resolve = (file, specifier) =>
  specifier.startsWith(".")
    ? posix.join(posix.dirname(file), specifier)
    : specifier.replace(/^@glacis\/([^/]+)\/(.+)/, "$1/src/$2.ts")

/** Each file's imports of the project's own files: of values and of types, static and dynamic. */
const importsOf = (sources) =>
  new Map(
    Object.entries(sources).map(([file, text]) => [
      file,
      [...text.matchAll(/\b(?:from |import ?\(?\s*)"((?:\.\.?|@glacis)\/[^"]+)"/g)]
        .map(([, to]) => resolve(file, to))
        .filter((to) => !to.endsWith(".json")),
    ]),
  )

const rowOf = (folder) => rows.findIndex((row) => row.includes(folder))

const mayImport = (from, to) => {
  const [[fromWorkspace, , fromFolder], [toWorkspace, , toFolder]] = [from.split("/"), to.split("/")]
  if (fromWorkspace !== toWorkspace) return (allowedWorkspaces[fromWorkspace] ?? /^domain$/).test(toWorkspace)
  return fromWorkspace !== "domain" || fromFolder === toFolder || rowOf(toFolder) < rowOf(fromFolder)
}

const wrongWay = (imports) =>
  [...imports].flatMap(([from, targets]) => targets.filter((to) => !mayImport(from, to)).map((to) => `${from} > ${to}`))

const cyclesIn = (imports) => {
  const [visited, cycles] = [new Set(), []]
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "))
    if (visited.has(file)) return
    visited.add(file)
    for (const next of imports.get(file) ?? []) visit(next, [...path, file])
  }
  for (const file of imports.keys()) visit(file, [])
  return cycles
}

const files = readdirSync("packages", { recursive: true }).filter((path) =>
  /^[^/]+\/src\/.*(?<!\.test)\.tsx?$/.test(path),
)
const sources = Object.fromEntries(files.map((file) => [file, readFileSync(`packages/${file}`, "utf8")]))
const imports = importsOf(sources)

const foldersOf = (workspace) =>
  readdirSync(`packages/${workspace}/src`, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || workspace === "domain")
    .map(({ name }) => name)

it("has every file of the domain in a layer", () => {
  expect(foldersOf("domain").toSorted()).toEqual(rows.flat().toSorted())
})

it("has no import that points to a later layer, or from one adapter to another", () => {
  expect(wrongWay(imports)).toEqual([])
})

it("has no cycle of files", () => {
  expect(cyclesIn(imports)).toEqual([])
})

it.each(Object.entries(technicalFolders))("names the features of %s as the domain does", (workspace, technical) => {
  expect(foldersOf(workspace).filter((folder) => rowOf(folder) < 0)).toEqual(technical)
})

it.each([
  ["domain/src/kernel/errors.ts", 'import type { Rule } from "../policy/rules/rule.ts"'],
  ["domain/src/kernel/errors.ts", 'export {\n  decide,\n} from "../policy/decide.ts"'],
  ["domain/src/packages/purl.ts", 'type Log = import("../identity/admin-log.ts").AdminLog'],
  ["domain/src/policy/decide.ts", 'import "@glacis/adapters-sql/stores"'],
  ["adapters-sql/src/stores.ts", 'import { routes } from "@glacis/adapters-http/api/routes"'],
  ["adapters-sql/src/stores.ts", 'import { routes } from "../../adapters-http/src/api/routes.ts"'],
])("notices when %s gains `%s`", (file, line) => {
  expect(wrongWay(importsOf({ [file]: `${line}\n${sources[file]}` }))).toEqual([expect.stringContaining(`${file} > `)])
})

it("notices a cycle that runs through a type", () => {
  const file = "domain/src/policy/action.ts"
  const text = `import type { Decision } from "./decide.ts"\n${sources[file]}`
  expect(cyclesIn(importsOf({ ...sources, [file]: text }))).toContainEqual(expect.stringContaining(file))
})

it("is described by files that exist", () => {
  const named = readFileSync("docs/architecture.md", "utf8").match(/(?<=`)[a-z-]+\/src\/[^`]+\.ts(?=`)/g)
  expect(named.filter((file) => !files.includes(file))).toEqual([])
})

import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { requestsOf } from "@glacis/domain/inventory/scan"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"

/** The path of a copy of a project's lockfile, with its manifests beside it. */
const withManifests = (project) => {
  const folder = scratchFolder()
  for (const source of [corpus("lockfiles", project), corpus("wide/manifests", project)].filter(existsSync))
    cpSync(source, folder, { recursive: true })
  return join(
    folder,
    readdirSync(corpus("lockfiles", project)).find((name) => name !== "expected.json"),
  )
}

const sboms = readdirSync(corpus("wide/systems"), { recursive: true }).filter((path) =>
  /\.(cdx|spdx)\.(json|xml)$/.test(path),
)

const read = (path) => Effect.runPromise(readProjects([path], { exclude: [] }))

/** The line that opens an entry, which no mention of a package elsewhere in the file looks like. */
const openings = {
  "package-lock.json": /^ +"[^"]+": \{$/,
  "pnpm-lock.yaml": /^ {2}\S+@\S+:$/,
  "yarn.lock": /^\S.*:$/,
  "bun.lock": /^ {4}"[^"]+": \[/,
  "Pipfile.lock": /^ {8}"[^"]+": \{$/,
  "packages.lock.json": /^ {6}"[^"]+": \{$/,
  "composer.lock": /^ {12}"name": /,
  "Cargo.lock": /^name = /,
  "poetry.lock": /^name = /,
  "uv.lock": /^name = /,
  "Gemfile.lock": /^ {4}\S/,
  "go.mod": /^\t\S+ v/,
  "gradle.lockfile": /^\S+=/,
  "requirements.txt": /^\S+==/,
  "CycloneDX JSON": /^\s+"name" ?: /,
  "SPDX JSON": /^\s+"name" ?: /,
  "CycloneDX XML": /^ {6}<name>/,
}

const folded = (text) => text.toLowerCase().replace(/[-_.]+/g, "-")

/** SBOMs write a name's group or distribution apart from it. */
const lastPart = (name) => name.split(/[/:]/).at(-1)

it.each([
  ...readdirSync(corpus("lockfiles")).map((project) => [project, () => withManifests(project)]),
  ...sboms.map((path) => [path, () => corpus("wide/systems", path)]),
])("every location in %s is that of its own entry", async (_, pathOf) => {
  const inventory = await read(pathOf())
  const texts = new Map()
  const linesOf = (file) => texts.get(file) ?? texts.set(file, readFileSync(file, "utf8").split(/\r?\n/)).get(file)
  const [{ file, format, components }] = inventory.graphs
  // An image's entry has its name and version in the purl alone.
  const packages = components.filter(({ kind, ecosystem }) => kind === "package" && ecosystem !== "oci")
  const starts = [...new Set(components.map(({ location }) => location.line))].sort((a, b) => a - b)
  const isOneLine = linesOf(file).length <= 2
  const wrong = packages.filter(({ name, version, location: { line } }) => {
    if (isOneLine) return line !== 1
    const opening = linesOf(file)[line - 1] ?? ""
    const entry = linesOf(file).slice(line - 1, (starts[starts.indexOf(line) + 1] ?? Number.POSITIVE_INFINITY) - 1)
    const isAlias = entry.some((text) => text.includes(`npm:${name}@`) || text.includes(`"name": "${name}"`))
    const hasName = isAlias || folded(opening).includes(folded(lastPart(name)))
    const hasVersion = entry.some((text) => text.replace(/%2b/gi, "+").includes(version.replace(/^\d+:/, "")))
    return !openings[format].test(opening) || !hasName || !hasVersion
  })
  expect(packages.length).toBeGreaterThan(5)
  expect(wrong).toEqual([])

  const declarations = components.flatMap(({ dependencies }) => dependencies).filter(({ location }) => location)
  const isDeclaredThere = ({ name, location: { file, line } }) =>
    new RegExp(`^\\s*("|\\[[\\w-]*dependencies-)?${folded(name)}[^\\w-]`).test(folded(linesOf(file)[line - 1]))
  expect(declarations.filter((edge) => !isDeclaredThere(edge))).toEqual([])
  expect(requestsOf(inventory).flatMap(({ locations }) => locations.filter(({ line }) => line === null))).toEqual([])
})

it.each(readdirSync(corpus("wide/manifests")))(
  "each direct dependency of %s has its line in a manifest",
  async (project) => {
    const direct = requestsOf(await read(withManifests(project))).filter((request) => request.direct)
    const isInManifest = ({ file }) => /^(package\.json|\w+\.toml)$/.test(basename(file))
    expect(direct.length).toBeGreaterThan(15)
    expect(direct.filter(({ locations }) => !locations.some(isInManifest))).toEqual([])
  },
)

it.each(["axios", "uptime-kuma", "nodegoat", "redux-2019"])(
  "the edges of %s give the scopes that npm marked",
  async (project) => {
    const { graphs, ...inventory } = await read(withManifests(project))
    const components = graphs[0].components.map((component) => ({ ...component, dev: undefined }))
    const [marked, derived] = [graphs, [{ ...graphs[0], components }]].map((each) =>
      requestsOf({ ...inventory, graphs: each }),
    )
    const reached = derived.flatMap(({ name, dev, via }, index) =>
      via.length === 0 ? [] : { name, dev, mark: marked[index].dev },
    )
    expect(reached.length).toBeGreaterThan(0.99 * marked.length)
    expect(reached.filter(({ dev, mark }) => dev !== mark)).toEqual([])
  },
)

it("tells which of NodeGoat's findings are for development, and which are direct", async () => {
  const { results } = (await glacis(["scan", withManifests("nodegoat"), "--format", "json"], embeddedDatabase())).json()
  const rows = results.filter(({ action, findings }) => action !== "allow" || findings.length > 0)
  const count = (field) => rows.filter((row) => row[field] === true).length
  expect([rows.length, count("dev"), count("direct")]).toEqual([124, 84, 8])
  expect(rows.find((row) => row.package === "path-to-regexp")).toMatchObject({
    direct: false,
    dev: false,
    via: ["express@4.16.4"],
  })
})

import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { cycloneDxErrors, gitLabErrors, sarifErrors } from "../support/schemas.ts"

let app

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
})
afterAll(() => app.stop())

/** Every report of one scan of real projects, each in a folder of its own with its manifests. */
const reportsOn = async (...projects) => {
  const cwd = scratchFolder({})
  for (const project of projects) {
    for (const source of [corpus("lockfiles", project), corpus("wide", "manifests", project)])
      if (existsSync(source)) cpSync(source, join(cwd, project), { recursive: true })
  }
  const formats = ["json", "sarif", "gitlab", "cyclonedx", "markdown"]
  const lockfiles = projects.flatMap((project) =>
    readdirSync(corpus("lockfiles", project)).flatMap((name) => (name === "expected.json" ? [] : `${project}/${name}`)),
  )
  await glacis(["scan", ...lockfiles, ...formats.map((format) => `--output=${format}=${format}`)], app.environment, {
    cwd,
  })
  const read = (path) => readFileSync(join(cwd, path), "utf8")
  return { cwd, read, ...Object.fromEntries(formats.map((format) => [format, read(format)])) }
}

const placed = ({ results }) =>
  results
    .map(({ ecosystem, package: name, version, findings, action, direct, dev, via }) =>
      JSON.stringify([ecosystem, name, version, findings.map(({ id }) => id), action, direct, dev, via.toSorted()]),
    )
    // A purl has the `v` of a Go version, which results from go.mod leave out.
    .map((row) => (row.startsWith('["Go"') ? row.replace(/(["@])v(?=\d)/g, "$1") : row))
    .sort()

it.each([
  ...readdirSync(corpus("lockfiles")).map((project) => [[project]]),
  [["nodegoat", "httpbin", "caddy", "redux"]],
])("writes valid reports on %s, and its SBOM reads back to the same findings and graph", async (projects) => {
  const { cwd, json, sarif, gitlab, cyclonedx, markdown } = await reportsOn(...projects)
  expect([sarifErrors(sarif), gitLabErrors(gitlab), await cycloneDxErrors(cyclonedx)]).toEqual([null, null, null])
  expect(markdown.length).toBeLessThan(65_536)
  const { metadata, components, dependencies, vulnerabilities } = JSON.parse(cyclonedx)
  const refs = [metadata.component, ...components].map((component) => component["bom-ref"])
  const known = new Set(refs)
  const used = [
    ...dependencies.flatMap(({ ref, dependsOn }) => [ref, ...dependsOn]),
    ...vulnerabilities.flatMap(({ affects }) => affects.map(({ ref }) => ref)),
  ]
  expect([known.size, used.filter((ref) => !known.has(ref))]).toEqual([refs.length, []])
  const again = (await glacis(["scan", "cyclonedx", "--json"], app.environment, { cwd })).json()
  const [before, after] = [JSON.parse(json), again].map(placed)
  expect([
    after.filter((row) => !before.includes(row)).slice(0, 3),
    before.filter((row) => !after.includes(row)).slice(0, 3),
  ]).toEqual([[], []])
})

it("puts every SARIF result on axios in its own entry", async () => {
  const body = { name: "Warn of everything", action: "warn", conditions: { name_patterns: ["*"] } }
  await app.succeed("POST", "/api/v1/firewall/rules", { as: app.admin, body })
  const { sarif, read } = await reportsOn("axios")
  const lines = read("axios/package-lock.json").split("\n")
  const results = JSON.parse(sarif).runs[0].results.filter(({ ruleId }) => ruleId !== "glacis/unchecked")
  expect(results.length).toBeGreaterThan(1200)
  const astray = results.filter(({ message, locations: [{ physicalLocation }] }) => {
    const [, name, version] = /^(.+?)@([^\s:]+)/.exec(message.text)
    const start = physicalLocation.region.startLine - 1
    const entry = lines.slice(
      start,
      lines.findIndex((line, index) => index > start && /^ {4}\}/.test(line)),
    )
    const isNamed = entry[0].endsWith(`node_modules/${name}": {`) || entry.includes(`      "name": "${name}",`)
    return !isNamed || !entry.includes(`      "version": "${version}",`)
  })
  expect(astray).toEqual([])
})

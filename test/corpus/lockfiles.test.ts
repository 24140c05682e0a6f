import { existsSync, readdirSync, readFileSync } from "node:fs"
import { readLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase } from "../support/database.ts"
import { cycloneDxErrors, sarifErrors } from "../support/schemas.ts"
import { differencesFrom, expectedPackages } from "../support/wide.ts"

/** Where osv-scanner 2.2.2 says otherwise, and why Glacis is right. "-" is the scanner's alone, "+" is Glacis's. */
const differences = {
  caddy: { why: "the go line is a minimum, and not the compiler", only: /^- stdlib@1\.18\.99$/, count: 1 },
  "coredns-spdx": {
    why: "Go's module paths are case-sensitive, and the scanner folds them, so it would miss their advisories",
    only: /^[-+] (github\.com|gopkg\.in)\/(azure|datadog|puerkitobio)\/\S+$/i,
    count: 32,
  },
  "dropwizard-cyclonedx": {
    why: "the SBOM's root is a release too",
    only: /^\+ io\.dropwizard:dropwizard-parent@1\.3\.15$/,
    count: 1,
  },
  "full-stack-fastapi-template": { why: "the project itself is not PyPI's `app`", only: /^- app@0\.1\.0$/, count: 1 },
  miniserve: {
    why: "the project itself and a git fork are no registry releases; both are listed as unchecked",
    only: /^- (miniserve|mime_guess)@\S+$/,
    count: 2,
  },
  "vue-core": {
    why: "the lockfile holds these, under keys with peers or a prerelease, and the scanner leaves them out",
    only: /^\+ \S+$/,
    count: 37,
  },
  yarn: {
    why: "a `file:` dependency is the project's own code",
    only: /^- eslint-plugin-yarn-internal@0\.0\.0$/,
    count: 1,
  },
}

const projects = readdirSync(corpus("lockfiles"))
const lockfileOf = (project) =>
  corpus(
    "lockfiles",
    project,
    readdirSync(corpus("lockfiles", project)).find((name) => name !== "expected.json"),
  )
let app

const scan = (project, format = "json") => glacis(["scan", lockfileOf(project), "--format", format], app.environment)

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
})
afterAll(() => app.stop())

it.each(projects.filter((project) => existsSync(corpus("lockfiles", project, "expected.json"))))(
  "%s has the packages and advisories that osv-scanner finds",
  async (project) => {
    const expected = expectedPackages(corpus("lockfiles", project, "expected.json"))
    const found = differencesFrom(expected, (await scan(project)).json().results)
    const { why, only, count = 0 } = differences[project] ?? {}
    expect(found.filter((difference) => !only?.test(difference))).toEqual([])
    expect(found, why).toHaveLength(count)
  },
)

it("scans NodeGoat, whose lockfile that scanner cannot read, into valid SARIF and CycloneDX", async () => {
  const { results } = (await scan("nodegoat")).json()
  expect(results.length).toBeGreaterThan(1000)
  expect(results.find((result) => result.package === "marked").findings.length).toBeGreaterThan(0)
  expect(sarifErrors((await scan("nodegoat", "sarif")).stdout)).toBeNull()
  expect(await cycloneDxErrors((await scan("nodegoat", "cyclonedx")).stdout)).toBeNull()
})

it.each(projects.filter((project) => !/\.txt$/.test(lockfileOf(project))))(
  "refuses the first half of %s",
  (project) => {
    const bytes = readFileSync(lockfileOf(project))
    const half = bytes.subarray(0, bytes.indexOf("\n", bytes.length / 2) + 1)
    expect(readLockfile(lockfileOf(project), half).failure?.detail).toContain("cut short")
  },
)

import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { commitAll, git } from "../support/git.ts"
import { currentFeeds, packageLock } from "../support/records.ts"
import { cycloneDxErrors, gitLabErrors, sarifErrors } from "../support/schemas.ts"

let app

beforeAll(async () => {
  app = await startApp()
  await glacis(["sync", "--from", scratchFolder(await currentFeeds())], app.environment)
})
afterAll(() => app.stop())

const scan = (cwd, line) => glacis(["scan", ...line.split(" ")], app.environment, { cwd })

/** A repository whose `main` has the first files, and whose work tree has the changes on top. */
const changed = (files, changes = {}) => {
  const folder = commitAll(scratchFolder(files))
  for (const [path, content] of Object.entries(changes)) writeFileSync(join(folder, path), content)
  return folder
}

it("puts what is new first and counts it, in every report of one run from a subfolder", async () => {
  const top = changed(
    { "web/package-lock.json": packageLock({ evil: "1.0.1", exploited: "1.0.0" }) },
    { "web/package-lock.json": packageLock({ evil: "1.0.1", risky: "1.0.0" }) },
  )
  const before = git(top, "diff")
  const formats = ["json", "markdown", "sarif", "gitlab", "cyclonedx"]
  const outputs = formats.map((format) => `--output ${format}=../out/${format}`).join(" ")
  const { code, stdout } = await scan(join(top, "web"), `--baseline-ref main ${outputs}`)
  const [json, markdown, sarif, gitlab, bom] = formats.map((format) => readFileSync(join(top, "out", format), "utf8"))
  expect(code).toBe(1)
  for (const text of [stdout, markdown, sarif, gitlab, bom]) expect(text).toContain("1 new")
  for (const text of [stdout, json, markdown, sarif, gitlab, bom]) expect(/risky|evil/.exec(text)[0]).toBe("risky")
  expect(JSON.parse(json).summary).toMatchObject({ new: 1, not_excused: 1 })
  expect([sarifErrors(sarif), gitLabErrors(gitlab), await cycloneDxErrors(bom)]).toEqual([null, null, null])

  const [{ results, tool }] = JSON.parse(sarif).runs
  const inRepository = [{ physicalLocation: { artifactLocation: { uri: "web/package-lock.json" } } }]
  expect(results).toMatchObject([
    { baselineState: "new", locations: inRepository },
    { baselineState: "unchanged", level: "error", locations: inRepository },
  ])
  for (const rule of tool.driver.rules)
    expect([rule.fullDescription.text, rule.help.text]).toEqual([
      expect.stringMatching(/\w/),
      expect.stringMatching(/\w/),
    ])
  expect(JSON.parse(gitlab).vulnerabilities).toMatchObject([
    { location: { file: "web/package-lock.json" }, severity: "Critical" },
    { identifiers: [{ value: "MAL-2025-1" }], severity: "Critical" },
  ])
  expect(results[0].locations[0].physicalLocation.region).toEqual({
    startLine: 7,
    startColumn: 1,
    endLine: 7,
    endColumn: 28,
  })
  expect(git(top, "diff")).toBe(before)
  expect(await app.sql("SELECT 1 FROM approval")).toEqual([])
})

const risky = packageLock({ risky: "1.0.0" })
const empty = packageLock({})
const manifest = (dependencies) => JSON.stringify({ dependencies })
const gradle = {
  "app/build.gradle": 'dependencies { implementation "org.apache.logging.log4j:log4j-core:$log4j" }\n',
  "gradle.properties": "log4j=2.24.0\n",
}

it.concurrent.each([
  [0, "an old warning", { "package-lock.json": risky }, {}],
  [0, "an old warning behind an include", { "requirements.txt": "-r base.in\n", "base.in": "loose\n" }, {}],
  [1, "an old hold for exploitation", { "package-lock.json": packageLock({ exploited: "1.0.1" }) }, {}],
  [
    1,
    "what only a fixture had",
    { ".glacisignore": "t/", "t/package-lock.json": risky, "package-lock.json": empty },
    { "package-lock.json": risky },
  ],
  [
    1,
    "what only an installed package had",
    { "node_modules/a/package-lock.json": risky, "package-lock.json": empty },
    { "package-lock.json": risky },
  ],
  [1, "what a broken file had", { "package-lock.json": risky.slice(0, -5) }, { "package-lock.json": risky }],
  [0, "an unread manifest that is unchanged", { "package.json": manifest({ a: "1" }) }, {}],
  [
    3,
    "an unread manifest that has changed",
    { "package.json": manifest({ a: "1" }) },
    { "package.json": manifest({ a: "1", evil: "1.0.1" }) },
  ],
  [0, "an unread build whose versions are unchanged", gradle, { "README.md": "" }],
  [3, "an unread build whose versions have changed", gradle, { "gradle.properties": "log4j=2.14.1\n" }],
])("exits with %i against a ref for %s", async (code, _, files, changes) => {
  expect(await scan(changed(files, changes), "--baseline-ref main --fail-on warn")).toMatchObject({ code })
})

it.concurrent("gives a shallow clone the command that fetches the ref", async () => {
  const origin = changed({ "package-lock.json": risky })
  git(origin, "branch", "change")
  const clone = scratchFolder({})
  git(clone, "clone", "--depth=1", "--branch=change", `file://${origin}`, ".")
  const { code, stderr } = await scan(clone, "--baseline-ref origin/main")
  expect([code, stderr]).toEqual([2, expect.stringContaining("This clone is shallow")])
  git(clone, .../`git (.*?)`/.exec(stderr)[1].split(" "))
  expect((await scan(clone, "--baseline-ref origin/main")).stdout).toContain("0 new")
})

it.concurrent("does not read its own earlier SBOM, and writes over no lockfile", async () => {
  const stale = JSON.stringify({ bomFormat: "CycloneDX", components: [{ purl: "pkg:npm/evil@1.0.1" }] })
  const folder = scratchFolder({ "package-lock.json": risky, "bom.json": stale })
  expect(await scan(folder, "--format cyclonedx --output bom.json")).toMatchObject({ code: 0, stdout: "" })
  expect(readFileSync(join(folder, "bom.json"), "utf8")).toContain("pkg:npm/risky@1.0.0")
  expect(await scan(folder, "--output package-lock.json")).toMatchObject({ code: 2 })
  expect(readFileSync(join(folder, "package-lock.json"), "utf8")).toBe(risky)
})

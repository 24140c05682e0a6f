import { readFileSync } from "node:fs"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { clients, overStdio } from "../support/mcp.ts"

let app
let cwd

const run = (args, environment) => glacis(args, { ...app.environment, ...environment }, { cwd })

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
  cwd = scratchFolder({
    "package-lock.json": readFileSync(corpus("lockfiles", "nodegoat", "package-lock.json")),
    "package.json": readFileSync(corpus("wide", "manifests", "nodegoat", "package.json")),
  })
})
afterAll(() => app.stop())

it.each([80, 120])("fits NodeGoat on two screens of 24 lines and %i columns", async (columns) => {
  const { stdout } = await run(["scan"], { COLUMNS: String(columns) })
  const rows = stdout
    .trimEnd()
    .split("\n")
    .reduce((sum, { length }) => sum + Math.max(1, Math.ceil(length / columns)), 0)
  expect(rows).toBeLessThanOrEqual(48)
  expect(stdout).toMatch(/^Stopped\nBLOCK fsevents 1\.2\.9 .*To fix in production.*To fix in development/s)
  expect(stdout).toMatch(/express 4\.16\.4 → 4\.20\.0 or later clears 2; 9 more below +package\.json:13\n +high CVE-/)
})

it("lists every finding of NodeGoat with --all, and keeps all but those for development with --prod", async () => {
  const [all, whole, prod] = await Promise.all(
    [["--all"], ["--json"], ["--json", "--prod"]].map((flags) => run(["scan", ...flags])),
  )
  const { results, summary } = whole.json()
  expect(all.stdout.match(/ \((fixed in \S+|no fix)\)/g)).toHaveLength(summary.findings)
  expect(prod.json().results).toEqual(results.filter(({ dev }) => dev !== true))
  expect(prod.json().summary.dev_left_out).toBeGreaterThan(500)
})

it("gives an agent the same list from the local database", async () => {
  const mcp = await overStdio(clients["client 2"], app.environment)
  const { content, structuredContent } = await mcp.callTool({ name: "scan_project", arguments: { path: cwd } })
  await mcp.close()
  expect(structuredContent.summary).toEqual((await run(["scan", "--json"])).json().summary)
  expect(structuredContent.to_do.stops[0].path).toEqual(expect.arrayContaining(["forever@2.0.0", "fsevents@1.2.9"]))
  expect(content[0].text).toMatch(/express 4\.16\.4 .*line 13\) → 4\.20\.0/)
})

import { appendFileSync, cpSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { takeUpJournal } from "@glacis/library/lookup-index/take-up-journal"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { firewallCalls, packagesOf } from "../support/firewall.ts"
import { indexOf } from "../support/lookup-index.ts"
import { packageLock, standardFeeds } from "../support/records.ts"
import { packument } from "../support/registry.ts"
import { startUpstream } from "../support/upstream.ts"

let app, index, ok

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
  await app.load(await standardFeeds())
  const { ok: okAs } = firewallCalls(app)
  ok = (route, body) => okAs(route, app.admin, body)
  index = await indexOf(app)
  await index.refresh()
})
afterAll(() => app.stop())

/** The index with its seal, and no database that a command could start or reach. */
const indexAlone = () => {
  const folder = scratchFolder()
  for (const path of ["index", "db/index-seal"])
    cpSync(join(app.environment.GLACIS_DATA_DIR, path), join(folder, path), { recursive: true })
  return folder
}

const scan = (releases, variables) =>
  glacis(
    ["scan", "--json"],
    { ...app.environment, ...variables },
    { cwd: scratchFolder({ "package-lock.json": packageLock(releases) }) },
  )

const rowsOf = async (package_name) => (await ok(`GET audit?package_name=${package_name}`)).items

it("scans without the database, which later takes up the acts once, under their own time", async () => {
  await ok("POST rules", { name: "Tell", action: "warn", conditions: {}, notifications: ["https://hooks.example/a"] })
  await index.refresh()
  const GLACIS_DATA_DIR = indexAlone()
  const scans = await Promise.all([1, 2].map(() => scan({ exploited: "1.0.0" }, { GLACIS_DATA_DIR })))
  const ended = new Date().toISOString()
  expect(scans.map(({ code }) => code)).toEqual([78, 78])
  expect(readdirSync(join(GLACIS_DATA_DIR, "db"))).toEqual(["index-seal"])

  // As after a kill between the commit and the removal of the entries.
  const [journal, again] = [join(GLACIS_DATA_DIR, "journal"), scratchFolder()]
  cpSync(journal, again, { recursive: true })
  for (const folder of [journal, again]) await app.run(takeUpJournal(folder))
  expect([...readdirSync(journal), ...readdirSync(again)]).toEqual([])
  expect((await rowsOf("exploited")).map(({ created_at }) => created_at <= ended)).toEqual([true, true])
  const { items } = await ok("GET approvals")
  expect(items).toMatchObject([{ package_name: "exploited", status: "pending" }])
  expect(await app.sql("SELECT notice->'data'->>'approval_id' AS id FROM outbox")).toEqual([{ id: items[0].id }])

  await ok(`POST approvals/${items[0].id}/approve`, {})
  expect((await scan({ exploited: "1.0.0" })).code).toBe(0)
})

it("makes no index while a release that would not invalidate it holds the directory", async () => {
  const asked = packagesOf("npm unwanted 1.0.0")
  await app.sql("SET glacis.invalidates_index = ''")
  await ok("POST allowlist", { ecosystem: "npm", package_name: "unwanted", verdict: "block", scope: "org" })
  await index.refresh()
  expect(await index.fromIndex(asked)).toBe("declined")
  await app.sql("RESET glacis.invalidates_index")
  await index.refresh()
  expect(await index.fromIndex(asked)).toMatchObject({ verdicts: [{ action: "block" }] })
})

it("has a running process take up an entry by itself, and sets a damaged one aside", async () => {
  await index.refresh()
  const journal = join(app.environment.GLACIS_DATA_DIR, "journal")
  await index.fromIndex({ ...packagesOf("npm evil 1.0.1"), look: false })
  appendFileSync(join(journal, "0.acts"), "1\n{}")
  await expect.poll(() => readdirSync(journal), { timeout: 30_000 }).toEqual(["0.acts.refused"])
  expect(await rowsOf("evil")).toMatchObject([{ action_taken: "block" }])
  rmSync(join(journal, "0.acts.refused"))
})

it("keeps the registry's facts for the next command, and takes them and a new rule in without a rebuild", async () => {
  const registry = await startUpstream({ "/young": packument({ "1.0.0": { hoursOld: 1 } }) })
  await index.refresh()
  const variables = { GLACIS_DATA_DIR: indexAlone(), GLACIS_NPM_UPSTREAM: registry.url }
  const codes = [(await scan({ young: "1.0.0" }, variables)).code, (await scan({ young: "1.0.0" }, variables)).code]
  expect([codes, registry.requests.length]).toEqual([[78, 78], 1])

  const advisories = () => index.files("index").filter((name) => name.startsWith("packages"))
  const before = advisories()
  await app.run(takeUpJournal(join(variables.GLACIS_DATA_DIR, "journal")))
  await ok("POST rules", { name: "No young", action: "block", conditions: { max_age_hours: 2 } })
  await index.refresh()
  expect((await scan({ young: "1.0.0" }, { ...variables, GLACIS_DATA_DIR: indexAlone() })).code).toBe(1)
  expect([advisories(), registry.requests.length]).toEqual([before, 1])
  registry.stop()
})

import fs from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { join } from "node:path"
import { openEngine } from "@glacis/adapters-sql/embedded/open-engine"
import { inBackground } from "@glacis/domain/sync/background"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { expect, it, vi } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { currentFeeds } from "../support/records.ts"

it("makes the embedded engine call fsync for each commit", async () => {
  const engine = await openEngine(join(embeddedDatabase().GLACIS_DATA_DIR, "db"), 32)
  // A data directory opens only under its own major version, so another one needs a migration.
  expect((await engine.query("SHOW server_version")).rows[0].server_version).toMatch(/^19\./)
  const fsync = vi.spyOn(fs, "fsyncSync")
  syncBuiltinESMExports()
  for (const name of ["a", "b", "c"]) await engine.query("INSERT INTO flag VALUES ($1, true)", [name])
  const calls = fsync.mock.calls.length
  fsync.mockRestore()
  syncBuiltinESMExports()
  await engine.close()
  expect(calls).toBeGreaterThanOrEqual(3)
})

it("lets commands that start together share a private directory, however deep it lies, and lose nothing", async () => {
  const dataDir = join(scratchFolder(), "deep".repeat(30))
  fs.renameSync(embeddedDatabase().GLACIS_DATA_DIR, dataDir)
  const environment = { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: dataDir }
  const feeds = scratchFolder(await currentFeeds())
  const runs = await Promise.all(
    ["osv", "kev", "nvd"].map((source) => glacis(["sync", source, "--from", feeds], environment)),
  )
  const complaints = (stderr) => stderr.replace(/^waiting for another sync of .*\n/gm, "")
  expect(runs.map(({ code, stderr }) => [code, complaints(stderr)])).toEqual(Array(3).fill([0, ""]))
  const { sources } = (await glacis(["status", "--json"], environment)).json()
  expect(sources.filter(({ state }) => state === "ok" || state === "stale").map(({ name }) => name)).toEqual([
    "osv-npm",
    "osv-pypi",
    "kev",
    "nvd",
  ])
  expect((await glacis(["status"], environment)).stdout).toMatch(
    /^nvd +stale .* its files are of 2024-04-01, [\d,]+ days ago; the limit is 7$/m,
  )
  expect(fs.statSync(dataDir).mode & 0o777).toBe(0o700)
})

it("vacuums a table that has changed much, and leaves the others alone", async () => {
  const app = await startApp({}, embeddedDatabase())
  await app.sql("INSERT INTO epss SELECT n::text, 0, 0 FROM generate_series(1, 5000) AS n")
  await app.sql("INSERT INTO cve_analysis VALUES ('CVE-2020-0001')")
  const vacuums = async () => {
    await app.sql("SELECT 1 FROM pg_stat_force_next_flush()")
    await app.run(SyncStore.use(({ maintain }) => maintain))
    return app.sql("SELECT relname::text, vacuum_count::int FROM pg_stat_user_tables WHERE vacuum_count > 0")
  }
  expect(await vacuums()).toEqual([{ relname: "epss", vacuumCount: 1 }])
  expect(await vacuums()).toEqual([{ relname: "epss", vacuumCount: 1 }])
  await app.sql("UPDATE epss SET score = 1")
  expect(await vacuums()).toEqual([{ relname: "epss", vacuumCount: 2 }])
  await app.stop()
})

it("lets a call overtake the statements that background work has queued", async () => {
  const app = await startApp({}, embeddedDatabase())
  const order = []
  const ask = (name, text) =>
    SqlClient.SqlClient.use((sql) => Effect.tap(sql.unsafe(text), () => Effect.sync(() => order.push(name))))
  const batches = ["first", "second", "third"].map((name) => inBackground(ask(name, "SELECT 1 FROM pg_sleep(0.3)")))
  await app.run(Effect.all([...batches, ask("call", "SELECT 1")], { concurrency: "unbounded" }))
  await app.stop()
  expect(order.slice(2)).toEqual(["second", "third"])
})

import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { expect, it, vi } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis, spawnGlacis } from "../support/cli.ts"
import { startUpstream } from "../support/upstream.ts"

it("stops at once although the clock was set back after its last write", async () => {
  const app = await startApp()
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 })
  await app.change("flags", "DELETE FROM flag").finally(() => vi.useRealTimers())
  await app.stop()
  await expect(app.request("GET", "/healthz")).rejects.toThrow()
})

it("tells the truth about a sync that was killed, and refuses a database from a newer release", async () => {
  const upstream = await startUpstream({ "/Go/all.zip": () => undefined })
  const app = await startApp({ GLACIS_FEED_OSV_URL: upstream.url })
  const { child, ended } = spawnGlacis(["sync", "go"], app.environment)
  await expect.poll(() => upstream.requests.length, { timeout: 60_000 }).toBe(1)
  expect(await app.sourceStatus("osv-go")).toMatchObject({ state: "syncing" })
  expect(await app.pull("osv-go")).toBeUndefined()
  child.kill("SIGKILL")
  await ended
  await app.sql("UPDATE source SET lease_until = now() - interval '1 second'")
  expect(await app.sourceStatus("osv-go")).toMatchObject({
    state: "failed",
    last_success: null,
    last_error: expect.stringContaining("cut off"),
  })

  await app.sql("INSERT INTO migration (name) VALUES ('9999-from-the-future')")
  expect(await glacis(["status"], app.environment)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("newer Glacis"),
  })
  await app.stop()
  upstream.stop()
})

it("calls no transaction committed in which a statement failed unnoticed", async () => {
  const app = await startApp()
  const write = SqlClient.SqlClient.use((sql) =>
    sql.withTransaction(Effect.andThen(sql`INSERT INTO flag VALUES ('lost', true)`, Effect.ignore(sql`SELECT 1 / 0`))),
  )
  await expect(app.run(write)).rejects.toThrow()
  expect(await app.sql("SELECT name FROM flag WHERE name = 'lost'")).toEqual([])
  await app.stop()
})

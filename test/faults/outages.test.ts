import { execFileSync } from "node:child_process"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { embeddedDatabase } from "../support/database.ts"
import { query, startPostgres } from "./support/postgres.ts"
import { serveForTest } from "./support/server.ts"
import { startLink } from "./support/sockets.ts"
import { prepare, workload } from "./support/workload.ts"

let postgres

beforeAll(async () => {
  postgres = await startPostgres()
})
afterAll(() => postgres.stop())

/** Each outage is `[begin, end]`. Through them all, one server must answer rightly or with 503, and lose nothing. */
const rideOut = async (setup, outagesOf) => {
  const server = await serveForTest(setup.environment)
  const work = workload(setup)
  const load = work.start(server)
  onTestFinished(load.stop)
  for (const [begin, end] of outagesOf(server)) {
    await load.see("stored", "block")
    await begin()
    await load.see(503)
    expect((await server.request("GET", "/healthz")).status).toBe(200)
    await end()
  }
  await load.see("stored", "block")
  expect(await load.stop()).toEqual(new Set(["stored", "block", 503]))
  expect((await server.request("GET", "/readyz")).status).toBe(200)
  expect(await work.lost(server)).toEqual([])
  return server
}

/** Makes the server's writes wait in the middle of their transactions, and acts then. */
const insideTransactions = async ({ GLACIS_DATABASE_URL: url }, act) => {
  const holding = query(url, "DO $$ BEGIN LOCK revision IN EXCLUSIVE MODE; PERFORM pg_sleep(4); END $$").catch(String)
  const waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND application_name = 'glacis'"
  await expect.poll(() => query(url, waiting), { timeout: 60_000 }).not.toEqual([])
  await Promise.all([act(), holding])
}

it("rides out restarts and crashes of PostgreSQL", async () => {
  const database = await postgres.database()
  const haltInsideTransactions = (mode) => insideTransactions(database, () => postgres.halt(mode))
  const { output } = await rideOut(await prepare(database), () =>
    [postgres.halt, haltInsideTransactions].flatMap((halt) =>
      ["fast", "immediate"].map((mode) => [() => halt(mode), postgres.start]),
    ),
  )
  expect(output.stderr).toMatch(/"[a-zA-Z]+ failed: [^"]*ECONNREFUSED/)
})

it("rides out a PostgreSQL that falls silent without closing its connections", async () => {
  const link = await startLink(postgres.port)
  onTestFinished(link.stop)
  const database = await postgres.database()
  const GLACIS_DATABASE_URL = database.GLACIS_DATABASE_URL.replace(`:${postgres.port}`, `:${link.port}`)
  await rideOut(await prepare({ ...database, GLACIS_DATABASE_URL }), () => [
    [() => insideTransactions(database, link.cut), link.mend],
  ])
})

it("rides out a full disk under PostgreSQL", async () => {
  const database = await postgres.database()
  const run = (statement) => () => query(database.GLACIS_DATABASE_URL, statement)
  // With room for its log but not for a table, PostgreSQL fails the statement. Without either, it crashes.
  const tablesCannotGrow = run(`DO $do$ BEGIN
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
    CREATE TRIGGER no_room BEFORE INSERT ON firewall_audit EXECUTE FUNCTION no_room();
    CREATE TRIGGER no_room BEFORE INSERT ON allowlist_entry EXECUTE FUNCTION no_room();
  END $do$`)
  const restart = () => postgres.halt("immediate").catch(String).then(postgres.start)
  const { output } = await rideOut(await prepare(database), () => [
    [tablesCannotGrow, run("DROP FUNCTION no_room CASCADE")],
    [postgres.fillDisk, restart],
  ])
  expect(output.stderr).toContain("disk_full")
  expect(output.stderr).toContain("File too large")
})

it("rides out a full disk under the embedded engine", async () => {
  // A limit on file size, unlike a full disk, also sends a signal.
  const NODE_OPTIONS = "--import=data:text/javascript,process.on('SIGXFSZ',Boolean)"
  await rideOut(await prepare({ ...embeddedDatabase(), NODE_OPTIONS }), ({ pid }) => {
    // Writes past this offset fail, for this one process.
    const limitFiles = (bytes) => () => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`])
    return [0, 65_536].map((bytes) => [limitFiles(bytes), limitFiles("unlimited")])
  })
})

import { cpSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { openEngine } from "@glacis/adapters-sql/embedded/open-engine"
import { expect, it } from "vitest"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"

const segmentsOf = (directory) => readdirSync(join(directory, "pg_wal")).filter((name) => /^[0-9A-F]{24}$/.test(name))

/** Commits one row into each of so many segments of the log. */
const fillSegments = async (engine, count) => {
  for (let filled = 0; filled < count; filled++) {
    await engine.exec("INSERT INTO flag VALUES (gen_random_uuid()::text, true)")
    await engine.exec("SELECT pg_switch_wal()")
  }
}

const rowsIn = async (engine) => (await engine.query("SELECT count(*)::int AS rows FROM flag")).rows[0].rows

it("keeps all the log that a crash would need, and little once the engine has closed", async () => {
  const directory = join(embeddedDatabase().GLACIS_DATA_DIR, "db")
  const engine = await openEngine(directory, 32)
  const before = await rowsIn(engine)
  await fillSegments(engine, 10)
  // A checkpoint of the engine's own would have stopped all calls, and removed some of these.
  expect(segmentsOf(directory).length).toBeGreaterThanOrEqual(10)
  const crashed = scratchFolder()
  cpSync(directory, crashed, { recursive: true })
  await engine.close()
  expect(segmentsOf(directory).length).toBeLessThanOrEqual(4)

  const recovered = await openEngine(crashed, 32)
  expect(await rowsIn(recovered)).toBe(before + 10)
  await recovered.close()
})

it("trims a directory that holds many spare segments, also after a crash, and writes on in their place", async () => {
  const directory = join(embeddedDatabase().GLACIS_DATA_DIR, "db")
  const engine = await openEngine(directory, 32)
  const before = await rowsIn(engine)
  await fillSegments(engine, 1)
  const crashed = scratchFolder()
  cpSync(directory, crashed, { recursive: true })
  await engine.close()
  const segments = segmentsOf(crashed).sort()
  for (let ahead = 2; ahead < 10; ahead++) {
    const name = (BigInt(`0x${segments.at(-1)}`) + BigInt(ahead)).toString(16).toUpperCase().padStart(24, "0")
    cpSync(join(crashed, "pg_wal", segments[0]), join(crashed, "pg_wal", name))
  }

  const recovered = await openEngine(crashed, 32)
  expect(segmentsOf(crashed).length).toBeLessThanOrEqual(4)
  await fillSegments(recovered, 10)
  await recovered.close()
  const reopened = await openEngine(crashed, 32)
  expect(await rowsIn(reopened)).toBe(before + 11)
  await reopened.close()
})

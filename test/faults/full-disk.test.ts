import { execFileSync, spawnSync } from "node:child_process"
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { glacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { query, startPostgres } from "./support/postgres.ts"
import { serveForTest } from "./support/server.ts"
import { prepare, workload } from "./support/workload.ts"

const size = 160 * 2 ** 20

/** A file system of the test's own. Only root may mount one, and not in every container. */
const smallDisk = (skip) => {
  const folder = mkdtempSync(join(tmpdir(), "glacis-disk-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const { status, stderr } = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${size}`, "tmpfs", folder])
  if (status !== 0) skip(`cannot mount a tmpfs: ${stderr}`)
  onTestFinished(() => execFileSync("umount", ["--lazy", folder]))
  const filler = join(folder, "filler")
  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(size))).toThrow(/ENOSPC/)
  return { folder, fill, free: () => rmSync(filler) }
}

const rideOut = async (disk, setup) => {
  const server = await serveForTest(setup.environment)
  const readiness = () => expect.poll(async () => (await server.request("GET", "/readyz")).status, { timeout: 60_000 })

  // Before any write has failed, which is when a load balancer should learn of it.
  disk.fill()
  await readiness().toBe(503)
  disk.free()
  await readiness().toBe(200)

  const work = workload(setup)
  const load = work.start(server)
  onTestFinished(load.stop)
  await load.see("stored", "block")
  disk.fill()
  await load.see(503)
  await readiness().toBe(503)
  disk.free()
  await load.see("stored", "block")
  await readiness().toBe(200)
  expect([await load.stop(), await work.lost(server)]).toEqual([new Set(["stored", "block", 503]), []])
}

const embeddedOn = ({ folder }) => {
  const database = embeddedDatabase()
  cpSync(database.GLACIS_DATA_DIR, join(folder, "data"), { recursive: true })
  return { ...database, GLACIS_DATA_DIR: join(folder, "data") }
}

it("answers 503 while the embedded engine's disk is full, and then recovers", async ({ skip }) => {
  const disk = smallDisk(skip)
  await rideOut(disk, await prepare(embeddedOn(disk)))
})

it("answers 503 while PostgreSQL's disk is full, and then recovers", async ({ skip }) => {
  const disk = smallDisk(skip)
  const postgres = await startPostgres(disk.folder)
  onTestFinished(postgres.stop)
  const setup = await prepare(await postgres.database())
  // With no room for the next file of its log, PostgreSQL would stop, and wait for its operator.
  for (const statement of ["SELECT pg_switch_wal()::text", "CHECKPOINT"])
    await query(setup.environment.GLACIS_DATABASE_URL, statement)
  await rideOut(disk, setup)
})

it("backs up a database whose own disk has no room for a copy", async ({ skip }) => {
  const disk = smallDisk(skip)
  const database = embeddedOn(disk)
  writeFileSync(join(disk.folder, "other"), Buffer.alloc(size / 2))
  const backUp = (TMPDIR) => glacis(["admin", "backup", join(scratchFolder(), "backup.gz")], { ...database, TMPDIR })
  expect(await backUp(disk.folder)).toMatchObject({ code: 2, stderr: expect.stringMatching(/MB free.*TMPDIR/) })
  expect(await backUp(scratchFolder())).toMatchObject({ code: 0 })
})

import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis, spawnGlacis } from "../support/cli.ts"
import { blankDatabase, embeddedDatabase, scratchFolder } from "../support/database.ts"
import { serveForTest } from "./support/server.ts"
import { prepare, workload } from "./support/workload.ts"

it("goes on with verdicts and writes in the middle of a backup, which still shows one moment", async () => {
  const setup = await prepare(embeddedDatabase())
  const server = await serveForTest(setup.environment)
  const load = workload(setup).start(server)
  onTestFinished(load.stop)
  await load.see("stored", "block")

  const folder = scratchFolder()
  const { child, ended } = spawnGlacis(["admin", "backup", join(folder, "backup.gz")], setup.environment)
  onTestFinished(() => child.kill("SIGKILL"))
  const hasBegun = () => readdirSync(folder).some((name) => statSync(join(folder, name)).size > 0)
  await expect.poll(hasBegun, { timeout: 120_000, interval: 1 }).toBe(true)
  child.kill("SIGSTOP")
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/partial$/)])
  await load.see("stored", "block")
  child.kill("SIGCONT")
  expect(await ended).toMatchObject({ code: 0, stderr: "" })
  expect(await load.stop()).toEqual(new Set(["stored", "block"]))
  expect(readdirSync(setup.environment.GLACIS_DATA_DIR).sort()).toEqual(["db", "holder.sock", "index", "secret"])

  const target = await blankDatabase()
  expect(await glacis(["admin", "restore", join(folder, "backup.gz")], target)).toMatchObject({ code: 0 })
  const restored = await startApp({}, target)
  onTestFinished(restored.stop)
  // Each entry was written in one transaction with a step of this counter.
  const [{ entries, steps }] = await restored.sql(`
    SELECT (SELECT count(*) FROM allowlist_entry)::int AS entries, sum(version)::int AS steps FROM allowlist_version`)
  expect(entries).toBeGreaterThan(0)
  expect(steps).toBe(entries)
})

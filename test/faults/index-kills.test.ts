import { randomBytes } from "node:crypto"
import { existsSync, readdirSync, readFileSync, rmSync, watch } from "node:fs"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { gunzipSync } from "node:zlib"
import { expect, it, onTestFinished } from "vitest"
import { ZipFile } from "yazl"
import { startApp } from "../support/app.ts"
import { glacis, spawnGlacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { indexOf } from "../support/lookup-index.ts"
import {
  currentFeeds,
  daysAgo,
  kevCatalogue,
  osvRecord,
  osvZip,
  packageLock,
  standardFeeds,
} from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

const project = (releases) => ({ cwd: scratchFolder({ "package-lock.json": packageLock(releases) }) })

/** Kills a command at the nth change of a file in a folder, unless it ends first. */
const killAt = async (nth, folder, { child, ended }) => {
  let changes = 0
  const watcher = watch(folder, () => ++changes === nth && child.kill("SIGKILL"))
  const outcome = await ended
  watcher.close()
  return outcome
}

it("leaves no index that lies, and no verdict without its audit row, wherever a command is killed", async () => {
  const app = await startApp({}, embeddedDatabase())
  onTestFinished(app.stop)
  await app.load(await standardFeeds())
  const index = await indexOf(app)
  const folderOf = (name) => join(app.environment.GLACIS_DATA_DIR, name)
  await index.refresh()
  await glacis(["scan"], app.environment, project({ evil: "1.0.1" }))

  const killed = { db: 0, index: 0, journal: 0 }
  for (let round = 1; round <= 5; round++) {
    const name = `late-${round}`
    const asked = [{ packages: [{ ecosystem: "npm", name, version: "1.0.0" }] }, { at: Date.now() + 60_000 }]
    const record = JSON.stringify(osvRecord(`MAL-2026-${round}`, "npm", name, { versions: ["1.0.0"] }))
    const sync = ["sync", "--from", scratchFolder({ "osv/npm/one.json": record })]
    // The first change among the database's own files is the broken seal, just before the commit.
    const [where, nth] = round === 1 ? ["db", 1] : ["index", 2 * round - 2]
    if ((await killAt(nth, folderOf(where), spawnGlacis(sync, app.environment))).code === null) killed[where]++
    const answer = await index.fromIndex(...asked)
    // Makes this process see at once what the killed one committed.
    await app.change("data", "SELECT 1")
    expect(["declined", await index.fromDatabase(...asked)]).toContainEqual(answer)

    // The killed command's lock and lease would lapse in a few seconds.
    rmSync(folderOf("index/writer.lock"), { recursive: true, force: true })
    await app.sql("UPDATE source SET lease_until = now() - interval '1 second'")
    await index.refresh()
    expect(await index.fromIndex(...asked)).toEqual(await index.fromDatabase(...asked))

    const scan = spawnGlacis(["scan"], app.environment, project({ risky: `1.0.${round}` }))
    const { code, stdout } = await killAt(round, folderOf("journal"), scan)
    if (code === null) killed.journal++
    await expect
      .poll(() => index.files("journal").filter((file) => file.endsWith(".acts")), { timeout: 30_000 })
      .toEqual([])
    const rows = await app.sql(
      "SELECT 1 FROM firewall_audit WHERE package_version = $1 AND package_name = 'risky'",
      `1.0.${round}`,
    )
    expect(stdout === "" ? [0, 1] : [1]).toContain(rows.length)
  }
  expect(Math.min(...Object.values(killed))).toBeGreaterThan(0)
})

const malware = (name) => osvRecord(`MAL-${name}`, "npm", name, { versions: ["1.0.0"], modified: daysAgo(0) })

it("fetches a feed that is due, though the index is current", async () => {
  const upstream = await startUpstream({ "/npm/all.zip": await osvZip([malware("evil")]) })
  onTestFinished(upstream.stop)
  const app = await startApp({}, embeddedDatabase())
  onTestFinished(app.stop)
  const environment = { ...app.environment, GLACIS_FEED_OSV_URL: upstream.url }
  const check = async () => (await glacis(["check", "pkg:npm/late@1.0.0", "--allow-stale"], environment)).code
  expect(await check()).toBe(0)
  upstream.files.set("/npm/all.zip", await osvZip([malware("evil"), malware("late")]))
  expect(await check()).toBe(0)
  await app.change("sources", "UPDATE source SET attempted_at = now() - interval '11 minutes'")
  await (await indexOf(app)).refresh()
  expect(await check()).toBe(1)
})

it("answers a first scan from a large archive, and imports that copy afterwards", async () => {
  const zip = new ZipFile()
  const exploited = osvRecord("GHSA-1", "npm", "exploited", { aliases: ["CVE-2024-0001"] })
  for (const record of [malware("evil"), exploited])
    zip.addBuffer(Buffer.from(JSON.stringify(record)), `${record.id}.json`)
  zip.addBuffer(randomBytes(32 * 2 ** 20), "padding", { compress: false })
  zip.end()
  const archive = await buffer(zip.outputStream)
  const upstream = await startUpstream({ "/npm/all.zip": archive, "/kev.json": kevCatalogue(["CVE-2024-0001"]) })
  onTestFinished(upstream.stop)
  const mirrors = { GLACIS_FEED_OSV_URL: upstream.url, GLACIS_FEED_KEV_URL: `${upstream.url}/kev.json` }
  const environment = { ...embeddedDatabase(), ...mirrors }
  const inData = (path) => join(environment.GLACIS_DATA_DIR, path)
  const scan = async (variables) => {
    const releases = { evil: "1.0.0", exploited: "1.0.0", fine: "1.0.0" }
    const { json, stderr } = await glacis(["scan", "--json"], { ...environment, ...variables }, project(releases))
    const { results, gaps } = json()
    return { verdicts: [results.map(({ action }) => action), gaps], stderr }
  }

  const first = await scan({ CI: "true" })
  expect(first).toEqual({
    verdicts: [["block", "require_approval", "allow"], []],
    stderr: expect.stringContaining("glacis sync osv-npm"),
  })
  const asked = upstream.requests.length
  expect((await scan()).verdicts).toEqual(first.verdicts)
  expect([upstream.requests.length, readdirSync(inData("journal")).length]).toEqual([asked, 1])

  const app = await startApp({}, environment)
  onTestFinished(app.stop)
  expect(await app.sql("SELECT id FROM advisory")).toEqual([])
  await app.change("sources", "UPDATE source SET attempted_at = now() - interval '11 minutes'")
  expect(await scan()).toEqual({ verdicts: first.verdicts, stderr: expect.stringContaining("in the background") })
  await expect.poll(() => existsSync(inData("first-archives/osv-npm")), { timeout: 120_000 }).toBe(false)
  await expect.poll(() => existsSync(inData("index/writer.lock")), { timeout: 30_000 }).toBe(false)
  expect(await app.sql("SELECT id FROM advisory")).toHaveLength(2)
  expect((await scan()).verdicts).toEqual(first.verdicts)
  const downloads = upstream.requests.filter(({ path, headers }) => path.endsWith(".zip") && !headers["if-none-match"])
  expect(downloads).toHaveLength(1)
})

it("has the journal in a backup, and opens a new database beside the journal and index of another", async () => {
  const environment = embeddedDatabase()
  const inData = (path) => join(environment.GLACIS_DATA_DIR, path)
  await glacis(["sync", "--from", scratchFolder(await currentFeeds())], environment)
  const scan = async () => (await glacis(["scan"], environment, project({ evil: "1.0.1" }))).code
  expect([await scan(), readdirSync(inData("journal")).length]).toEqual([1, 1])
  const backup = join(scratchFolder(), "backup.gz")
  await glacis(["admin", "backup", backup], environment)
  expect(gunzipSync(readFileSync(backup)).toString()).toContain('"table":"firewall_audit"')

  expect(await scan()).toBe(1)
  rmSync(inData("db"), { recursive: true })
  expect(await scan()).toBe(2)
  expect(readdirSync(inData("journal"))).toEqual([expect.stringMatching(/refused$/)])
})

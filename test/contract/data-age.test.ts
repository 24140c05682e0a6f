import { dataAges } from "@glacis/adapters-sql/migrations/0026-data-ages"
import { sampleData } from "@glacis/adapters-upstream/sync/sample"
import { alertOnFeeds } from "@glacis/domain/notifications/feed-alerts"
import { deliverDue } from "@glacis/domain/notifications/worker"
import { SampleStore } from "@glacis/domain/surfaces/sync/sample-store"
import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { syncDue } from "@glacis/domain/sync/schedule"
import { Sources } from "@glacis/domain/sync/source"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect } from "effect"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { startReceiver } from "../support/receivers.ts"
import { daysAgo, kevCatalogue, osvRecord, osvZip } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let upstream

beforeAll(async () => {
  upstream = await startUpstream()
  app = await startApp({ GLACIS_FEED_OSV_URL: upstream.url })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

const record = (id, ecosystem, name, days = 0) => osvRecord(id, ecosystem, name, { modified: daysAgo(days) })
const archive = (ecosystem, days) => osvZip([record(`GHSA-${ecosystem}`, ecosystem, "flawed", days)])
const load = (files) => app.load(files, { asDated: true })
const stateOf = async (source) => (await app.sourceStatus(source)).state
const actionOf = async (release) => (await app.evaluate(app.admin, release))[0].action
const run = (command, variables) => glacis(command.split(" "), { ...app.environment, ...variables })

it("leaves no row of the sample, nor one computed from it, once real data comes", async () => {
  const filledTables = async () => {
    const tables = await app.sql("SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema")
    const probes = tables.map(({ name }) => `(SELECT '${name}' AS name FROM "${name}" LIMIT 1)`)
    const filled = await app.sql(probes.join(" UNION "))
    return filled
      .map(({ name }) => name)
      .filter((name) => name !== "source" && name !== "revision")
      .sort()
  }
  const before = await filledTables()
  await app.run(
    Effect.andThen(
      SampleStore.use((store) => store.load(sampleData)),
      deriveDue,
    ),
  )
  expect(await filledTables()).toContain("kev")
  await app.run(SyncStore.use((store) => store.removeSample))
  expect(await filledTables()).toEqual(before)
})

describe("files", () => {
  it.each([
    ["osv/npm/MAL-1.json", JSON.stringify],
    ["osv/npm/ours.zip", (one) => osvZip([one])],
    ["osv/npm-malware.zip", (one) => osvZip([one])],
  ])("of single records, as %s, block and do not make their ecosystem loaded", async (path, write) => {
    await load({ [path]: await write(record("MAL-1", "npm", "ours")) })
    expect(await app.sourceStatus("osv-npm")).toMatchObject({ state: "never_synced", own_records: 1 })
    expect([await actionOf("npm ours 1.0.0"), await actionOf("npm other 1.0.0")]).toEqual(["block", "warn"])
  })

  it("are as old as their newest record, however often they are loaded and whatever lies beside them", async () => {
    const old = { "osv/npm/all (1).zip": await archive("npm", 365) }
    const loose = { "osv/npm/MAL-2.json": JSON.stringify(record("MAL-2", "npm", "ours-too")) }
    for (const files of [old, old, loose, { ...old, ...loose }]) {
      await load(files)
      const { state, age_seconds, data_date, last_success } = await app.sourceStatus("osv-npm")
      expect([state, Math.round(age_seconds / 86_400), data_date]).toEqual(["stale", 365, last_success])
    }
  })

  it("go stale after 7 days, those of KEV and the quiet ecosystems after 30, or when the operator says", async () => {
    await load({
      "osv/PyPI.zip": await archive("PyPI", 8),
      "osv/Maven/all.zip": await archive("Maven", 6),
      "osv/RubyGems/all.zip": await archive("RubyGems", 29),
      "osv/NuGet/all.zip": await archive("NuGet", 31),
      "kev/kev.json": kevCatalogue(["CVE-2024-0001"], daysAgo(29)),
    })
    const names = ["osv-pypi", "osv-maven", "osv-rubygems", "osv-nuget", "kev"]
    expect(await Promise.all(names.map(stateOf))).toEqual(["stale", "ok", "ok", "stale", "ok"])

    const { checks } = (await run("doctor --json", { GLACIS_STALE_AFTER_DAYS: "10", GLACIS_FEED_OSV_URL: "" })).json()
    const failed = checks.filter(({ state }) => state === "failed").map(({ check }) => check)
    expect(failed.sort()).toEqual(["kev", "osv-npm", "osv-nuget", "osv-rubygems"])
  })

  it("that are dated in the future are stale, and keep no real ones out", async () => {
    await load({ "kev/kev.json": kevCatalogue(["CVE-2024-0001"], daysAgo(-365)) })
    expect(await stateOf("kev")).toBe("stale")
    await load({ "kev/kev.json": kevCatalogue(["CVE-2024-0001", "CVE-2024-0002"], daysAgo(1)) })
    expect(await app.sourceStatus("kev")).toMatchObject({ state: "ok", records: 2 })
  })
})

describe("a fetch", () => {
  const fetchDue = () =>
    app.run(Effect.flatMap(Sources, (all) => syncDue(all.filter(({ name }) => name === "osv-npm"))))

  it("follows old files at once, is current, and leaves the operator's records but for those that it has too", async () => {
    const theirs = [record("GHSA-npm", "npm", "flawed", 365), record("MAL-2", "npm", "ours-too", 400)]
    upstream.files.set("/npm/all.zip", await osvZip(theirs))
    expect(await fetchDue()).toMatchObject([{ error: null }])
    expect(await fetchDue()).toEqual([])
    await load({ "osv/npm/all.zip": await archive("npm", 300) })
    expect(await app.sourceStatus("osv-npm")).toMatchObject({ state: "ok", from_files: false, own_records: 1 })

    upstream.files.set("/npm/all.zip", await archive("npm", 365))
    await app.pull("osv-npm")
    expect([await actionOf("npm ours 1.0.0"), await actionOf("npm ours-too 1.0.0")]).toEqual(["block", "allow"])
  })

  it("is stale, and due again, when it was made under a clock that was a year ahead", async () => {
    await app.change(
      "sources",
      "UPDATE source SET succeeded_at = $1, attempted_at = $1 WHERE name = 'osv-npm'",
      daysAgo(-365),
    )
    expect(await app.sourceStatus("osv-npm")).toMatchObject({ state: "stale", age_seconds: null })
    expect(await fetchDue()).toMatchObject([{ error: null }])
    expect(await stateOf("osv-npm")).toBe("ok")
  })
})

it("lists and removes the operator's records, and no others, and takes them back from the same files", async () => {
  const files = { "osv/npm/MAL-3.json": JSON.stringify(record("MAL-3", "npm", "third")) }
  await load(files)
  const [listed, refused] = await Promise.all([run("admin records list"), run("admin records remove MAL-3 GHSA-npm")])
  expect(listed.stdout).toMatch(/MAL-1 +npm +ours .*\nMAL-3 +npm +third/)
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("GHSA-npm is none of your own records")])
  expect(await run("admin records remove mal-3")).toMatchObject({ code: 0, stdout: "Removed MAL-3\n" })
  expect((await run("admin audit-log")).stdout).toMatch(/operator .*record\.remove +MAL-3/)
  await expect.poll(() => actionOf("npm third 1.0.0")).toBe("allow")
  await load(files)
  expect([await actionOf("npm third 1.0.0"), (await app.sourceStatus("osv-npm")).own_records]).toEqual(["block", 2])
})

it("alerts once, whoever looks, when a feed keeps failing, goes stale and recovers", async () => {
  const receiver = await startReceiver()
  receiver.answer("/feeds")
  const news = async () => {
    await Promise.all([1, 2, 3].map(() => app.run(alertOnFeeds([`${receiver.url}/feeds`]))))
    await app.run(deliverDue)
    return receiver
      .take()
      .map(({ body }) => JSON.parse(body).data.feeds.map(({ source, state }) => `${source} ${state}`))
  }
  const setBack = (column, days) =>
    app.change("sources", `UPDATE source SET ${column} = $1 WHERE name = 'osv-npm'`, daysAgo(days))
  await app.change("sources", "UPDATE source SET succeeded_at = now() WHERE succeeded_at IS NOT NULL")
  upstream.files.clear()
  await app.pull("osv-npm")
  expect(await news()).toEqual([])
  await setBack("failing_since", 0.05)
  await app.pull("osv-npm")
  expect([await news(), await news()]).toEqual([[["osv-npm failing"]], []])
  await setBack("succeeded_at", 8)
  expect(await news()).toEqual([["osv-npm stale"]])
  upstream.files.set("/npm/all.zip", await archive("npm", 365))
  await app.pull("osv-npm")
  expect([await news(), await news()]).toEqual([[["osv-npm ok"]], []])
  receiver.stop()
})

it("gives the sources of an earlier release their true ages, and keeps what its operator had loaded", async () => {
  const [loadedAt, old] = [daysAgo(1), daysAgo(100)]
  const folder = ["folder", '{"digest":"d","complete":true,"rejected":0}']
  const zip = (ecosystem) => [`loaded:${ecosystem}/all.zip`, `digest complete ${old}`]
  const rows = {
    "osv-pypi": [loadedAt, [folder, zip("PyPI")]],
    "osv-go": [loadedAt, [folder]],
    "osv-maven": [old, [["archive", "loaded"]]],
    "osv-nuget": [old, [["snapshot:synced", String(Date.parse(daysAgo(3)))], folder]],
    "osv-npm": [loadedAt, [["archive", "loaded"], folder]],
    kev: [old, [folder]],
  }
  await app.sql("DELETE FROM source")
  await app.sql("ALTER TABLE source DROP from_files, DROP failing_since, DROP reported_trouble")
  await app.sql("ALTER TABLE advisory DROP own")
  for (const [name, [dataDate, cursor]] of Object.entries(rows)) {
    const insert = "INSERT INTO source (name, records, succeeded_at, data_date, cursor) VALUES ($1, 3, $2, $3, $4)"
    await app.sql(insert, name, loadedAt, dataDate, JSON.stringify(cursor))
  }
  for (const statement of dataAges) await app.change("sources", statement)

  const ageOf = async (name) => {
    const { age_seconds, from_files } = await app.sourceStatus(name)
    return [age_seconds && Math.round(age_seconds / 86_400), from_files]
  }
  expect(await Promise.all(Object.keys(rows).map(ageOf))).toEqual([
    [100, true],
    [null, true],
    [1, false],
    [3, true],
    [300, false],
    [100, true],
  ])
  await load({ "osv/npm/MAL-1.json": JSON.stringify(record("MAL-1", "npm", "ours")) })
  expect((await app.sourceStatus("osv-npm")).own_records).toBe(1)
  expect(await app.pull("osv-npm")).toMatchObject({ error: null })
  expect([await actionOf("npm ours 1.0.0"), (await app.sourceStatus("osv-npm")).own_records]).toEqual(["block", 2])
})

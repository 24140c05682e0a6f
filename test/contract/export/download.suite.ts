import { gunzipSync } from "node:zlib"
import { buildDue, nextBuildAt } from "@glacis/domain/surfaces/export/build"
import { beforeAll, describe, expect, it, vi } from "vitest"
import { startApp } from "../../support/app.ts"
import { internalKey } from "../../support/internal.ts"
import { epssFile, kevCatalogue } from "../../support/records.ts"
import { withoutFlag } from "../../support/weaknesses.ts"
import { allFeeds, app, build, download, manifestFor, open, sha256 } from "./world.ts"

let headers

const entryOf = async (name) => (await manifestFor(headers)).datasets.find(({ dataset }) => dataset === name)
const built = async () => (await app.sql("SELECT dataset FROM export_snapshot")).length
const linesIn = (bytes) => gunzipSync(bytes).toString().trimEnd().split("\n").map(JSON.parse)
const statusOf = async (...call) => (await download(...call)).status
const loadKev = (ids, day) => app.load({ "kev/kev.json": kevCatalogue(ids, `${day}T00:00:00Z`) })

describe("building", () => {
  it("starts by itself once there is data, the flag and a key; until then a snapshot is 503", async () => {
    await app.load(await allFeeds())
    await app.run(buildDue)
    headers = (await internalKey(app)).headers
    await withoutFlag(app, "enable_internal_bulk_export", () => app.run(buildDue))
    const { status, headers: given } = await download("kev", headers)
    expect([await built(), status, given["retry-after"]]).toEqual([0, 503, "3600"])
    expect(await entryOf("kev")).toEqual({
      dataset: "kev",
      tier_required: "base",
      accessible: true,
      delta: { supported: false },
      source_freshness: {},
    })
    await app.run(buildDue)
    expect(await built()).toBe(6)
  })

  it("rests twenty times as long as the last build took, and five minutes after a failure", () => {
    const took = { attemptedAt: 1000, succeededAt: 3000, error: null }
    expect([undefined, took, { ...took, error: "down" }].map(nextBuildAt)).toEqual([0, 41_000, 301_000])
  })

  it("passes over unchanged sources, and keeps the id of unchanged content", async () => {
    const before = await entryOf("kev")
    expect(await build()).toEqual([])
    await loadKev(["CVE-2024-0009", "CVE-2024-0001"], "2025-06-02")
    expect(await build()).toEqual(["kev"])
    const { snapshot, source_freshness } = await entryOf("kev")
    expect({ ...snapshot, watermark: before.snapshot.watermark }).toEqual(before.snapshot)
    expect(source_freshness.kev).toMatchObject({ data_date: "2025-06-02T00:00:00.000Z", records: 2 })
  })

  it("does not call a snapshot as fresh as a sync that it lacks", async () => {
    const before = await entryOf("kev")
    await loadKev(["CVE-2024-0001", "CVE-2024-0002"], "2025-06-03")
    expect(await entryOf("kev")).toEqual(before)
    await build()
    expect((await entryOf("kev")).snapshot).toMatchObject({ snapshot_id: "kev-premium-000002", records: 2 })
  })

  it("goes on serving the earlier snapshot when a build fails", async () => {
    const before = await download("epss", headers)
    await app.load({ "epss/epss.csv.gz": epssFile({ "CVE-2024-0001": 0.5, "CVE-2024-0002": 0.00001 }, "2025-06-04") })
    await app.sql("ALTER TABLE export_piece ADD CONSTRAINT full_disk CHECK (false) NOT VALID")
    expect(await build()).toEqual([expect.stringContaining("failure")])
    await app.sql("ALTER TABLE export_piece DROP CONSTRAINT full_disk")
    expect((await download("epss", headers)).bytes).toEqual(before.bytes)
    expect(await build()).toEqual(["epss"])
  })
})

describe("a snapshot", () => {
  it("is what the manifest and its headers say, for each of the six datasets", async () => {
    const manifest = await manifestFor(headers)
    expect(manifest).toMatchObject({ schema_version: "1.0", export_version: "v1", tier: "premium" })
    expect(manifest.datasets).toHaveLength(6)
    for (const { dataset, snapshot } of manifest.datasets) {
      const { headers: given, bytes } = await download(dataset, headers)
      expect([bytes.length, sha256(bytes), linesIn(bytes).length]).toEqual([
        snapshot.bytes,
        snapshot.sha256,
        snapshot.records,
      ])
      expect(sha256(await (await fetch(app.url + snapshot.url, { headers })).text())).toBe(snapshot.sha256_uncompressed)
      expect(given).toMatchObject({
        etag: `"${snapshot.sha256}"`,
        "content-encoding": "gzip",
        "content-length": String(snapshot.bytes),
        "content-disposition": `attachment; filename="${snapshot.snapshot_id}.ndjson.gz"`,
        "cache-control": "private, max-age=0, must-revalidate",
        "last-modified": expect.stringMatching(/^\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT$/),
        "x-export-sha256-uncompressed": snapshot.sha256_uncompressed,
        "x-export-cursor": snapshot.cursor,
        "x-export-snapshot-id": expect.stringMatching(`^${dataset}-premium-\\d{6}$`),
        "x-export-watermark": snapshot.watermark,
        "x-export-dataset": dataset,
        "x-export-tier": "premium",
        "x-export-records": String(snapshot.records),
        "x-export-schema-version": "1.0",
      })
    }
  })

  it("answers HEAD with its size, as every GET route answers HEAD", async () => {
    const head = (path) => app.request("HEAD", path, { headers })
    const { snapshot } = await entryOf("kev")
    expect((await head(snapshot.url)).headers.get("content-length")).toBe(String(snapshot.bytes))
    const statuses = []
    for (const path of [snapshot.url, "/healthz", "/api/v1/status", "/no/such"])
      statuses.push((await head(path)).status)
    expect(statuses).toEqual([200, 200, 200, 404])
  })

  it("has one line for a CVE, with each source's own record", async () => {
    expect(linesIn((await download("cve_core", headers)).bytes)).toMatchObject([
      { sources: ["nvd"], cve_id: "CVE-2024-0001", cvss: 9.8, nvd: { id: "CVE-2024-0001" }, cve_list: null },
      { sources: ["nvd", "cvelist"], cve_id: "CVE-2024-0002", cve_list: { credits: [{ role: "finder" }] } },
      { sources: ["cvelist"], cve_id: "CVE-2024-0777", published: "2024-05-01T00:00:00.000Z", nvd: null },
    ])
  })

  it("is for the key's tier, and an unknown one is 404", async () => {
    const base = (await internalKey(app, { export_tier: "base" })).headers
    const { tier, datasets } = await manifestFor(base)
    expect([tier, ...datasets.map(({ accessible, snapshot }) => [accessible, snapshot?.snapshot_id])]).toEqual([
      "base",
      ...["cve_core-base-000001", "kev-base-000002", "epss-base-000002"].map((id) => [true, id]),
      ...Array(3).fill([false, undefined]),
    ])
    const statuses = []
    for (const dataset of ["kev", "library_intel", "constructor"]) statuses.push(await statusOf(dataset, base))
    expect(statuses).toEqual([200, 403, 404])
  })

  it("is 304 for its ETag alone, and each request counts where the manifest does not", async () => {
    const exportsSoFar = async () => (await app.succeed("GET", "/api/v1/user/me/tier", { as: app.admin })).usage.exports
    const before = await exportsSoFar()
    const { etag, "last-modified": modified } = (await download("kev", headers)).headers
    expect(await download("kev", { ...headers, "if-none-match": etag })).toMatchObject({
      status: 304,
      headers: { etag },
    })
    expect(await statusOf("kev", { ...headers, "if-modified-since": modified })).toBe(200)
    await manifestFor(headers)
    expect(await exportsSoFar()).toBe(before + 3)
  })
})

describe("a snapshot that is larger than the sockets' buffers", () => {
  let whole
  const rebuild = async () => {
    await app.sql("UPDATE source SET generation = generation + 1 WHERE name = 'sightings'")
    await build()
  }
  const pieces = async () => (await app.sql("SELECT DISTINCT build_id FROM export_piece")).length

  beforeAll(async () => {
    // Stands in for 24 MiB of records, which would take the suite many seconds to load and pack.
    await app.sql(`
      WITH s AS (UPDATE export_snapshot SET bytes = 24 << 20, sha256_uncompressed = '' WHERE dataset = 'exploitation_evidence' RETURNING *)
      INSERT INTO export_piece
      SELECT build_id, n << 19, dataset, decode(repeat(md5(n::text), 32768), 'hex') FROM s, generate_series(0, 47) n
      ON CONFLICT (build_id, start) DO UPDATE SET content = excluded.content`)
    whole = await download("exploitation_evidence", headers)
  })

  it("comes in ranges, also across its pieces, and whole when it is no longer the same", async () => {
    const ranged = (range, more) => download("exploitation_evidence", { ...headers, range, ...more })
    const part = await ranged("bytes=524000-1100000", { "if-range": whole.headers.etag })
    expect([part.status, part.headers["content-range"]]).toEqual([206, `bytes 524000-1100000/${24 << 20}`])
    expect(sha256(part.bytes)).toBe(sha256(whole.bytes.subarray(524_000, 1_100_001)))
    expect((await ranged("bytes=-7")).bytes).toEqual(whole.bytes.subarray(-7))
    expect((await ranged(`bytes=${24 << 20}-`)).status).toBe(416)
    expect(await statusOf("kev", { ...headers, range: "bytes=5-", "if-range": '"earlier"' })).toBe(200)
  })

  it("streams once for a key across replicas, until the client hangs up", async () => {
    const replica = await startApp({}, app.environment)
    const stalled = await open("exploitation_evidence", headers)
    const refused = await download("kev", headers, replica)
    expect([refused.status, JSON.parse(refused.bytes).detail]).toEqual([429, "Export already in progress for this key"])
    expect(await statusOf("kev", (await internalKey(app)).headers, replica)).toBe(200)
    await manifestFor(headers, replica)
    stalled.destroy()
    await vi.waitFor(async () => expect(await statusOf("kev", headers, replica)).toBe(200), 5000)
    await replica.stop()
  })

  it("is sent to its end although a later build has replaced it, and then dropped", async () => {
    const begun = await open("exploitation_evidence", headers)
    await rebuild()
    expect(await pieces()).toBe(7)
    expect(sha256(Buffer.concat(await begun.toArray()))).toBe(sha256(whole.bytes))
    await rebuild()
    expect(await pieces()).toBe(6)
  })
})

describe("the lease", () => {
  it("of a replica that died lapses", async () => {
    const key = await internalKey(app)
    await app.sql("INSERT INTO export_lease VALUES ($1, $1, $1, now() + interval '1 hour')", key.id)
    expect(await statusOf("kev", key.headers)).toBe(429)
    await app.sql("UPDATE export_lease SET lease_until = now() - interval '1 second'")
    expect(await statusOf("kev", key.headers)).toBe(200)
  })

  it("fails closed for snapshots alone", async () => {
    await app.sql("ALTER TABLE export_lease RENAME TO away")
    const { status, bytes } = await download("kev", headers)
    const { datasets } = await manifestFor(headers)
    await app.sql("ALTER TABLE away RENAME TO export_lease")
    expect([status, JSON.parse(bytes).detail]).toEqual([503, "Export concurrency control unavailable; retry shortly"])
    expect(datasets).toHaveLength(6)
  })
})

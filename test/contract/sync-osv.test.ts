import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { osvRecord, osvZip, zipOf } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

const records = new Map(
  [
    osvRecord("MAL-1", "npm", "evil"),
    osvRecord("MAL-2", "npm", "leaver"),
    osvRecord("GHSA-1", "npm", "steady", { modified: "2099-01-01T00:00:00Z" }),
    osvRecord("GHSA-2", "npm", "odd", { summary: "NUL \0, half a pair \ud800, and \\u0000 spelt out" }),
  ].map((record) => [record.id, record]),
)
let app
let upstream

/** Writes the bucket as OSV does: an archive, each record, and an index with the newest first. */
const publish = async (...changed) => {
  for (const record of changed) records.set(record.id, record)
  const all = [...records.values()].sort((a, b) => b.modified.localeCompare(a.modified))
  upstream.files.clear()
  upstream.files.set("/npm/all.zip", await osvZip(all))
  upstream.files.set("/npm/modified_id.csv", all.map(({ modified, id }) => `${modified},${id}\n`).join(""))
  for (const record of all) upstream.files.set(`/npm/${record.id}.json`, JSON.stringify(record))
  upstream.requests.length = 0
}
const actionOf = async (release) => (await app.evaluate(app.admin, release))[0].action
const requested = () => upstream.requests.map(({ path }) => path)

beforeAll(async () => {
  upstream = await startUpstream()
  app = await startApp({ GLACIS_FEED_OSV_URL: upstream.url })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it("loads the archive first, and again after a connection that breaks", async () => {
  await publish()
  const archive = upstream.files.get("/npm/all.zip")
  upstream.files.set("/npm/all.zip", (_, response) => {
    upstream.files.set("/npm/all.zip", archive)
    response
      .writeHead(200, { "content-length": archive.length })
      .write(archive.subarray(0, 100), () => response.destroy())
  })
  expect(await app.pull("osv-npm")).toMatchObject({ records: 4, changed: 4, error: null })
  expect(await actionOf("npm evil 1.0.0")).toBe("block")
  expect((await app.evaluate(app.admin, "npm odd 1.0.0"))[0].findings[0].summary).toBe(
    "NUL \ufffd, half a pair \ufffd, and \\u0000 spelt out",
  )
  expect(await app.sourceStatus("osv-npm")).toMatchObject({
    state: "ok",
    records: 4,
    data_date: "2025-01-01T00:00:00.000Z",
  })
})

it("then fetches only what changed, though a record is dated in the future, and lifts a narrowed block", async () => {
  await publish(osvRecord("MAL-1", "npm", "evil", { versions: ["1.0.1"], modified: "2025-02-01T00:00:00.123456789Z" }))
  expect(await app.pull("osv-npm")).toMatchObject({ changed: 1, error: null })
  expect(requested()).toEqual(["/npm/modified_id.csv", "/npm/MAL-1.json"])
  expect([await actionOf("npm evil 1.0.0"), await actionOf("npm evil 1.0.1")]).toEqual(["allow", "block"])
  expect(await app.pull("osv-npm")).toMatchObject({ read: 0, error: null })
})

it("takes the correction of a record that was dated in the future", async () => {
  const [before, dated] = [
    records.get("MAL-1"),
    (versions, modified) => osvRecord("MAL-1", "npm", "evil", { versions, modified }),
  ]
  for (const record of [dated(["1.0.1"], "2999-01-01T00:00:00Z"), dated(["1.0.1", "1.0.2"], before.modified)]) {
    await publish(record)
    expect(await app.pull("osv-npm")).toMatchObject({ changed: 1, error: null })
  }
  expect(await actionOf("npm evil 1.0.2")).toBe("block")
})

it("recovers what an empty answer hid", async () => {
  await publish(osvRecord("MAL-3", "npm", "late", { modified: "2024-01-01T00:00:00Z" }))
  upstream.files.set("/npm/modified_id.csv", "")
  expect((await app.pull("osv-npm")).error).toContain("no record")
  await publish()
  await app.pull("osv-npm")
  expect(await actionOf("npm late 1.0.0")).toBe("block")
})

it("lifts the block of a record that is withdrawn, and of one that left the ecosystem", async () => {
  records.delete("MAL-2")
  await publish(
    osvRecord("MAL-3", "npm", "late", { modified: "2025-03-01T00:00:00Z", withdrawn: "2025-03-01T00:00:00Z" }),
  )
  expect(await app.pull("osv-npm")).toMatchObject({ records: 4, error: null })
  expect([await actionOf("npm late 1.0.0"), await actionOf("npm leaver 1.0.0")]).toEqual(["allow", "allow"])
})

it.each([
  ["cut short", async () => (await osvZip([...records.values()])).subarray(0, 600), "corrupt or cut short"],
  ["empty", () => osvZip([]), "no record"],
  ["missing most records", () => osvZip([records.get("GHSA-1")]), "they were kept"],
])("keeps serving, and says so, when the archive is %s", async (_, archive, cause) => {
  const { last_success } = await app.sourceStatus("osv-npm")
  upstream.files.clear()
  upstream.files.set("/npm/all.zip", await archive())
  await app.pull("osv-npm")
  expect(await app.sourceStatus("osv-npm")).toMatchObject({
    state: "failed",
    records: 4,
    last_success,
    last_error: expect.stringContaining(cause),
  })
  expect(await actionOf("npm evil 1.0.1")).toBe("block")
})

it("counts and skips a bad record, and keeps the newer of two copies", async () => {
  const entries = [
    ["A.json", "{"],
    ["B.json", '{"id": 7}'],
    ["MAL-1.json", JSON.stringify(osvRecord("MAL-1", "npm", "evil"))],
  ]
  expect(await app.load({ "osv/npm/all.zip": await zipOf(entries) })).toMatchObject([
    { read: 1, rejected: 2, changed: 0, error: null },
  ])
  expect(await actionOf("npm evil 1.0.0")).toBe("allow")
})

it("matches a stray record without calling its ecosystem checked", async () => {
  await app.load({ "osv/extra/MAL-9.json": JSON.stringify(osvRecord("MAL-9", "RubyGems", "evil")) })
  expect(await app.evaluate(app.admin, "gem evil 1.0", "gem other 1.0")).toMatchObject([
    { action: "block" },
    { action: "warn", unchecked: "RubyGems advisories are not synced yet" },
  ])
})

it("follows no redirect to an origin that was not named, while offline", async () => {
  const elsewhere = await startUpstream()
  upstream.files.set("/Go/all.zip", (_, response) => response.writeHead(302, { location: elsewhere.url }).end())
  expect((await app.pull("osv-go")).error).toContain("not contacted while offline")
  expect(elsewhere.requests).toEqual([])
  elsewhere.stop()
})

it("reads a folder again only when its files have changed, and still tells what it held", async () => {
  const files = {
    "osv/Go/all.zip": await zipOf([
      ["GO-1.json", JSON.stringify(osvRecord("GO-1", "Go", "a.example/b"))],
      ["GO-2.json", "{"],
    ]),
  }
  expect(await app.load(files)).toMatchObject([{ read: 1, changed: 1, rejected: 1 }])
  const first = await app.sourceStatus("osv-go")
  expect(await app.load(files)).toMatchObject([{ read: 0, changed: 0, rejected: 1, error: null }])
  expect(await app.sourceStatus("osv-go")).toMatchObject({ state: "ok", records: first.records })

  const broken = { "osv/Go/all.zip": files["osv/Go/all.zip"].subarray(0, 100) }
  for (const _ of [1, 2])
    expect(await app.load(broken)).toMatchObject([{ error: expect.stringContaining("cut short") }])
  expect(await app.load(files)).toMatchObject([{ read: 1, error: null }])
})

it("passes over the archives of ecosystems that it does not match, in a copy of the whole bucket", async () => {
  const files = {
    "osv/Hex/all.zip": await osvZip([osvRecord("MAL-9", "Hex", "Evil")]),
    "osv/Red Hat/all.zip": await zipOf([["RHSA-1.json", "not read"]]),
  }
  expect(await app.load(files)).toHaveLength(1)
  expect(await app.sourceStatus("osv-hex")).toMatchObject({ records: 1, rejected_records: 0 })
  expect(await actionOf("hex evil 1.0.0")).toBe("block")
})

it("matches a record in an ecosystem that an earlier version left out of its later copy", async () => {
  const recordOf = (modified) => {
    const [inGems, inPub] = ["RubyGems", "Pub"].map((ecosystem) => osvRecord("MAL-10", ecosystem, "both", { modified }))
    return { ...inGems, affected: [...inGems.affected, ...inPub.affected] }
  }
  await app.load({ "osv/RubyGems/all.zip": await osvZip([recordOf("2025-02-01T00:00:00Z")]) })
  await app.change("data", "UPDATE advisory SET ecosystems = '{RubyGems}', digest = 'earlier' WHERE id = 'MAL-10'")
  await app.change("data", "DELETE FROM advisory_package WHERE ecosystem = 'Pub'")
  await app.load({ "osv/Pub/all.zip": await osvZip([recordOf("2025-01-01T00:00:00Z")]) })
  expect(await actionOf("pub both 1.0.0")).toBe("block")
})

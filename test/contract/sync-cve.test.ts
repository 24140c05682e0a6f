import { createHash } from "node:crypto"
import { gzipSync } from "node:zlib"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { epssFile, kevCatalogue, nvdPage, nvdRecord } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

const day = 86_400_000
const daysAgo = (days) => new Date(Date.now() - days * day).toISOString()
let app
let upstream

const cve = async (id) => (await app.request("GET", `/api/v1/cves/${id}`)).body

beforeAll(async () => {
  upstream = await startUpstream()
  app = await startApp({
    GLACIS_FEED_NVD_URL: `${upstream.url}/feeds/`,
    GLACIS_FEED_NVD_API_URL: `${upstream.url}/api`,
    GLACIS_FEED_NVD_API_KEY: "a key",
    GLACIS_FEED_KEV_URL: `${upstream.url}/kev.json`,
    GLACIS_FEED_KEV_FALLBACK_URL: `${upstream.url}/kev-data`,
    GLACIS_FEED_EPSS_URL: upstream.url,
  })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

describe("NVD", () => {
  const publishFeed = (name, records, { hashed = nvdPage(records), days = 200 } = {}) => {
    const sha256 = createHash("sha256").update(hashed).digest("hex").toUpperCase()
    upstream.files.set(`/feeds/nvdcve-2.0-${name}.meta`, `lastModifiedDate:${daysAgo(days)}\r\nsha256:${sha256}\r\n`)
    upstream.files.set(`/feeds/nvdcve-2.0-${name}.json.gz`, gzipSync(nvdPage(records)))
  }
  /** One record a page, so that every window pages. */
  const serveApi = (records, refuses = () => false) => {
    upstream.requests.length = 0
    upstream.files.set("/api", (_, response, { searchParams: query }) => {
      const index = Number(query.get("startIndex"))
      if (refuses(index)) return response.writeHead(503).end()
      const inWindow = records.filter(
        ({ cve: { lastModified } }) =>
          lastModified >= query.get("lastModStartDate") && lastModified <= query.get("lastModEndDate"),
      )
      response.end(nvdPage(inWindow.slice(index, index + 1), inWindow.length))
    })
  }
  const updated = (id, days) => nvdRecord(id, { lastModified: daysAgo(days) })

  it("imports no file that fails its hash, and resumes after the files that it has", async () => {
    for (let year = 2002; year <= new Date().getUTCFullYear(); year++)
      publishFeed(year, [nvdRecord(`CVE-${year}-0001`)])
    publishFeed("modified", [])
    publishFeed(2002, [nvdRecord("CVE-2002-0001")], { hashed: "something else" })
    expect((await app.pull("nvd")).error).toContain("does not match the hash")
    expect(await app.sourceStatus("nvd")).toMatchObject({ state: "failed", last_success: null })

    publishFeed(2002, [nvdRecord("CVE-2002-0001")])
    expect(await app.pull("nvd")).toMatchObject({ read: 1, error: null })
    expect(await cve("CVE-2002-0001")).toMatchObject({ modified: "2024-04-01T10:00:00.000Z" })
  })

  it("reports a page that keeps failing, then resumes there, in windows of at most 120 days", async () => {
    const records = [updated("CVE-2020-1000", 190), updated("CVE-2020-1001", 180), updated("CVE-2020-1002", 10)]
    serveApi(records, (index) => index === 1)
    expect((await app.pull("nvd")).error).toContain("answered 503")
    expect(upstream.requests.length).toBeGreaterThan(3)

    serveApi(records)
    expect(await app.pull("nvd")).toMatchObject({ changed: 2, error: null })
    expect(upstream.requests.map(({ query }) => query.get("startIndex"))).toEqual(["1", "0"])
    for (const { query, headers } of upstream.requests) {
      expect(Date.parse(query.get("lastModEndDate")) - Date.parse(query.get("lastModStartDate"))).toBeLessThanOrEqual(
        120 * day,
      )
      expect(headers.apikey).toBe("a key")
    }
  })

  it("asks again for a window that was wrongly empty", async () => {
    await app.sql(
      "UPDATE source SET cursor = $1 WHERE name = 'nvd'",
      JSON.stringify([["updatedTo", String(Date.now() - 5 * day)]]),
    )
    serveApi([])
    await app.pull("nvd")
    serveApi([updated("CVE-2020-2000", 4)])
    expect(await app.pull("nvd")).toMatchObject({ changed: 1, error: null })
  })

  const updatedTo = (days) =>
    app.sql(
      "UPDATE source SET cursor = $1 WHERE name = 'nvd'",
      JSON.stringify([["updatedTo", String(Date.now() - days * day)]]),
    )
  const feedFilesFetched = () => upstream.requests.filter(({ path }) => path.endsWith(".json.gz"))

  it("asks for gzip, and for smaller pages while the API times out", async () => {
    await updatedTo(2)
    upstream.requests.length = 0
    upstream.files.set("/api", (request, response, { searchParams }) => {
      if (Number(searchParams.get("resultsPerPage")) > 200) return response.writeHead(524).end()
      const coding = request.headers["accept-encoding"]
      response.writeHead(200, { "content-encoding": coding }).end(gzipSync(nvdPage([updated("CVE-2020-3000", 1)])))
    })
    expect(await app.pull("nvd")).toMatchObject({ changed: 1, error: null })
    expect(upstream.requests.map(({ query }) => query.get("resultsPerPage"))).toEqual(["2000", "500", "125"])
  })

  it.each([
    ["the recent changes while the API is down", 2, 503, "CVE-2020-4000", false],
    ["the years too after a longer outage", 9, 503, "CVE-2020-4001", true],
    ["the years in a mass update", 2, 200, "CVE-2020-4002", true],
    ["the years when the cursor is in the future", -365, 200, "CVE-2020-4003", true],
  ])("takes from the feed files %s", async (_, days, status, id, takesYears) => {
    await updatedTo(days)
    publishFeed("modified", [updated(id, 1)], { days: 0 })
    upstream.files.set("/api", (_, response) => response.writeHead(status).end(nvdPage([updated(id, 1)], 300_000)))
    upstream.requests.length = 0
    expect(await app.pull("nvd")).toMatchObject({ error: null })
    expect([(await cve(id)).cve_id, feedFilesFetched().length > 1]).toEqual([id, takesYears])

    serveApi([updated(`${id}0`, 0)])
    expect(await app.pull("nvd")).toMatchObject({ changed: 1, error: null })
  })
})

it("takes KEV from CISA's mirror when its site refuses, and names both causes when that fails too", async () => {
  upstream.files.set("/kev.json", (_, response) => response.writeHead(403).end())
  expect((await app.pull("kev")).error).toMatch(/kev\.json answered 403; then .*kev-data.* answered 404/)
  const copy = "/kev-data/known_exploited_vulnerabilities.json"
  upstream.files.set(copy, kevCatalogue(["CVE-2002-0001"], "2024-01-01T00:00:00Z"))
  expect(await app.pull("kev")).toMatchObject({ records: 1, error: null })
  upstream.files.delete(copy)
})

it("replaces the KEV catalogue whole, but never with an older or empty one", async () => {
  const pull = (catalogue) => {
    upstream.files.set("/kev.json", catalogue)
    return app.pull("kev")
  }
  await pull(kevCatalogue(["CVE-2002-0001"], "2025-01-01T00:00:00Z"))
  expect(await pull(kevCatalogue(["CVE-2003-0001", "junk"], "2025-02-01T00:00:00Z"))).toMatchObject({
    records: 1,
    rejected: 1,
  })
  expect(await pull(kevCatalogue(["CVE-2002-0001"], "2025-01-01T00:00:00Z"))).toMatchObject({ changed: 0, error: null })
  expect((await pull(kevCatalogue([], "2025-03-01T00:00:00Z"))).error).toContain("no record")
  expect([(await cve("CVE-2002-0001")).in_kev, (await cve("CVE-2003-0001")).in_kev]).toEqual([false, true])
})

it("follows EPSS's redirect, and keeps the earlier scores when a file breaks off half-way", async () => {
  upstream.files.set("/epss_scores-current.csv.gz", (_, response) =>
    response.writeHead(302, { location: "/dated.csv.gz" }).end(),
  )
  upstream.files.set("/dated.csv.gz", epssFile({ "CVE-2002-0001": "6e-05" }))
  expect(await app.pull("epss")).toMatchObject({ records: 1, error: null })

  const many = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, index) => [`CVE-2002-${String(index).padStart(4, "0")}`, 0.5]),
  )
  const next = epssFile(many, "2025-06-02")
  upstream.files.set("/dated.csv.gz", next.subarray(0, next.length - 2000))
  expect((await app.pull("epss")).error).toContain("cut short")
  expect([(await cve("CVE-2002-0001")).epss, (await cve("CVE-2003-0001")).epss]).toEqual([0.00006, null])
})

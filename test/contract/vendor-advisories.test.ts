import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { internalKey } from "../support/internal.ts"
import { zipOf } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { csaf, cvrf } from "../support/vendor-advisories.ts"

let app
let upstream
let headers

/** The body, or the status of a refusal. */
const ask = async (path) => {
  const { status, body } = await app.request("GET", `/internal/v1/${path}`, { headers })
  return status === 200 ? body : status
}

beforeAll(async () => {
  upstream = await startUpstream({
    "/IT/white/changes.csv": "csaf_files/IT/white/2024/va-1.json,2024-03-05T00:00:00Z\n",
    "/IT/white/2024/va-1.json": csaf("VA-1"),
    "/OT/white/changes.csv": '"2024/cve-2024-0001.json","2024-03-05T00:00:00Z"\r\n',
    "/OT/white/2024/cve-2024-0001.json": csaf("CVE-2024-0001"),
    "/updates": JSON.stringify({ value: [{ ID: "2024-Mar", CurrentReleaseDate: "2024-04-09T07:00:00Z" }] }),
    "/cvrf/2024-Mar": cvrf("2024-03-12T07:00:00", ["CVE-2024-0001"]),
  })
  app = await startApp({
    GLACIS_FEED_CSAF_URL: upstream.url,
    GLACIS_FEED_CSAF_ARCHIVE_URL: `${upstream.url}/develop.zip`,
    GLACIS_FEED_MSRC_URL: upstream.url,
  })
  headers = (await internalKey(app)).headers
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it("is unavailable until a source is loaded", async () => {
  expect(await ask("cves/CVE-2024-0001/advisory-patches")).toBe(503)
})

it("fetches only what the indexes show to have changed, even when it is backdated", async () => {
  expect([await app.pull("csaf"), await app.pull("msrc")]).toMatchObject([{ changed: 2 }, { changed: 1 }])
  upstream.files
    .set("/IT/white/changes.csv", "2024/va-1.json,2024-03-04T00:00:00Z")
    .set("/IT/white/2024/va-1.json", csaf("VA-1", "Revised"))
  expect([await app.pull("csaf"), await app.pull("msrc")]).toMatchObject([
    { read: 1, records: 2, error: null },
    { read: 0, error: null },
  ])
  expect(await ask("advisories/va-1")).toMatchObject({
    title: "Revised",
    vulnerabilities: [{}, {}],
  })
})

it("gives each vendor's patches for a CVE, with products by name", async () => {
  expect((await ask("cves/CVE-2024-0001/advisory-patches")).items).toMatchObject([
    {
      advisory_id: "MSRC_CVE-2024-0001",
      exploited: true,
      remediations: [{ category: "vendor_fix", details: "KB5000001", fixed_build: "10.1", products: ["Server"] }],
    },
    { advisory_id: "ACME_CVE-2024-0001", affected_products: ["Widget 1"], remediations: [{ products: ["Widget 1"] }] },
    { advisory_id: "VA-1" },
  ])
})

it("lists a month of up to 500 advisories", async () => {
  const ids = Array.from({ length: 500 }, (_, index) => `CVE-2024-${1000 + index}`)
  await app.load({ "advisories/msrc/2024-May.xml": cvrf("2024-05-14T07:00:00", ids) })
  expect((await ask("advisories/patch-month/2024-05")).total).toBe(500)
  await app.load({ "advisories/msrc/2024-May.xml": cvrf("2024-05-14T07:00:00", ["CVE-2024-0009"]) })
  expect(await ask("advisories/patch-month/2024-05")).toBe(400)
  expect((await ask("advisories/patch-month/2024-03?source=csaf")).total).toBe(2)
})

it("tells a malformed question from an unknown advisory", async () => {
  expect(await ask("advisories/patch-month/2024-13")).toBe(422)
  expect(await ask("advisories/<b>")).toBe(422)
  expect(await ask("advisories/VA-2")).toBe(404)
})

it("prints patches as text that cannot steer the terminal", async () => {
  const { code, stdout } = await glacis(["advisory", "cve-2024-0001"], app.environment)
  expect(code).toBe(0)
  expect(stdout).toMatch(/vendor fix +KB5000001, 10\.1[\s\S]*3 advisories in csaf and msrc/)
  expect(stdout).not.toContain("\u001b")
})

it("takes many of CISA's advisories from its archive, and without one only a share at a time", async () => {
  const ids = Array.from({ length: 202 }, (_, index) => `va-26-${index}`)
  const index = (first) =>
    ids.map((id, at) => `2026/${id}.json,2026-01-0${at === 150 ? first : 1}T00:00:00Z\n`).join("")
  const singles = () => upstream.requests.splice(0).flatMap(({ path }) => (path.endsWith(".json") ? path : []))
  upstream.files.set("/VA/white/changes.csv", index(2))
  for (const id of ids) upstream.files.set(`/VA/white/2026/${id}.json`, csaf(id.toUpperCase(), "As it is now"))
  singles()
  expect((await app.pull("csaf")).error).toMatch(/develop\.zip answered 404; then 102 advisories are left/)
  expect(singles()).toHaveLength(100)

  const packed = [
    ["changes.csv", index(1)],
    ...ids.map((id) => [`2026/${id}.json`, csaf(id.toUpperCase(), "As packed")]),
  ]
  upstream.files.set(
    "/develop.zip",
    await zipOf(packed.map(([path, text]) => [`CSAF-develop/csaf_files/VA/white/${path}`, text])),
  )
  expect(await app.pull("csaf")).toMatchObject({ records: 204, error: null })
  expect(singles()).toEqual(["/VA/white/2026/va-26-150.json"])
  expect([(await ask("advisories/va-26-149")).title, (await ask("advisories/va-26-150")).title]).toEqual([
    "As packed",
    "As it is now",
  ])
})

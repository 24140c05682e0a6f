import { createHash } from "node:crypto"
import { getCweAnalysis } from "@glacis/domain/intel/weakness/analysis/analyses"
import { getCwe } from "@glacis/domain/intel/weakness/cwe-intelligence"
import { getThreatFrequencies } from "@glacis/domain/intel/weakness/threat-frequencies"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { kevCatalogue, nvdPage } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { cveWith, cweZip, internally, withoutFlag } from "../support/weaknesses.ts"

const analyses = ["cwe", "cwe-top25", "kev-cwe", "owasp-top10"]
const frequencies = "reference-threat-frequencies"
const tiered = "enable_cwe_owasp_threat_tiered_api"
const as = { anonymous: undefined }
let app
let upstream

const ask = (path, tier = "anonymous", headers = {}) =>
  app.request("GET", `/api/v1/analysis/${path}`, { as: as[tier], headers })
const get = async (path, tier) => (await ask(path, tier)).body

/** Each copy adds the same CVEs under new ids: four that count, two of them exploited. */
const loadCopies = (copies) => {
  const numbers = Array.from({ length: copies }, (_, copy) => copy + 1)
  const records = numbers.flatMap((n) => [
    cveWith(`CVE-2023-${n}001`, ["CWE-79"]),
    cveWith(`CVE-2024-${n}002`, ["CWE-79", "CWE-89"]),
    cveWith(`CVE-2024-${n}003`, ["CWE-79"]),
    cveWith(`CVE-2024-${n}004`, ["CWE-7777"]),
    cveWith(`CVE-2024-${n}005`, ["NVD-CWE-noinfo"]),
    cveWith(`CVE-2024-${n}006`, ["CWE-89"], "Withdrawn", { vulnStatus: "Rejected" }),
  ])
  const exploited = numbers.flatMap((n) => [`CVE-2023-${n}001`, `CVE-2024-${n}002`])
  return app.load({ "nvd/nvdcve-2.0-2024.json": nvdPage(records), "kev/kev.json": kevCatalogue(exploited) })
}

beforeAll(async () => {
  upstream = await startUpstream({ "/cwec_latest.xml.zip": await cweZip() })
  app = await startApp({ GLACIS_FEED_CWE_URL: upstream.url })
  const acme = await tenant(app)
  for (const tier of ["free", "registered", "pro", "enterprise"]) as[tier] = (await acme.user({ tier })).session
  as.admin = (await acme.user({ tier: "free", role: "global_admin" })).session
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it("answers no analysis until its sources are loaded", async () => {
  const paths = [...analyses, frequencies, "kev-public/combined-exploited", "cwe-intelligence", "cwe/79"]
  await app.pull("cwe")
  for (const path of [...paths, "cwe/79/exploited-cves"]) expect([path, (await ask(path)).status]).toEqual([path, 503])
  await expect(internally(app, getCweAnalysis)).rejects.toMatchObject({ _tag: "NotFound" })

  await app.load({ "nvd/nvdcve-2.0-2023.json": nvdPage([cveWith("CVE-2023-1001", ["CWE-79"])]) })
  expect((await get("kev-cwe")).detail).toContain("glacis sync kev")
  expect((await ask("cwe-top25", "enterprise")).text).not.toContain("kev_")
  const row = await internally(app, getCwe, { cwe_id: "79" })
  expect(row).not.toHaveProperty("kev_count")
  expect(row.statistics).toMatchObject({ nvd_count: 1, kev_count: null, metasploit_modules: null, epss_max: null })
})

it("counts each classified CVE once, and no rejected one", async () => {
  await loadCopies(1)
  const cwe = await get("cwe", "enterprise")
  expect(cwe.total_classified_cves).toBe(4)
  expect(cwe.top_cwes).toMatchObject([
    { cwe_id: "CWE-79", count: 3, percentage: 75, detail_url: "https://cwe.mitre.org/data/definitions/79.html" },
    { cwe_id: "CWE-89", count: 1 },
    { cwe_id: "CWE-7777", name: null },
  ])
  expect((await get("owasp-top10", "admin")).editions[0].categories).toMatchObject([
    { name: "A03:2021 - Injection", count: 3, kev_count: 2, yearly_trend: [{ count: 1 }, { year: 2024, count: 2 }] },
  ])
  expect((await get("cwe-top25")).top_25.map(({ cwe_id }) => cwe_id)).toEqual(["CWE-89", "CWE-79"])
  expect((await get("kev-cwe", "enterprise")).top_cwes[1]).toMatchObject({ cwe_id: "CWE-89", baseline_ratio: 2 })
})

it("gives the exploited CVEs of a weakness no means of all its CVEs", async () => {
  const { top_cwes } = await app.succeed("GET", "/api/v1/analysis/kev-cwe", { as: app.admin })
  expect(Object.keys(top_cwes[0])).toEqual(["rank", "cwe_id", "name", "percentage", "count", "baseline_ratio"])
})

it("lists exploited CVEs, and none for an unknown weakness", async () => {
  expect(await get("cwe/cwe-79/exploited-cves?limit=1")).toMatchObject({
    cwe_id: "CWE-79",
    total: 2,
    items: [{ cve_id: "CVE-2024-1002", severity: "CRITICAL", kev_added_at: "2025-05-01" }],
  })
  expect(await get("cwe/4242/exploited-cves")).toMatchObject({ total: 0, items: [] })
  expect((await ask("cwe/79/exploited-cves?limit=501")).status).toBe(422)
  expect(await get("kev-public/combined-exploited")).toMatchObject({ total: 2, sources: ["kev"] })
})

it("gives each access mode its fields", async () => {
  const gated = ["threat_class", "risk", "frequency_band", "statistics", "percentage", "nvd_count", "kev_count"]
  const gatedIn = (row) => gated.filter((name) => name in row).join(" ")
  for (const tier of ["anonymous", "free", "registered"]) expect(gatedIn(await get("cwe/79", tier))).toBe("")
  expect(gatedIn(await get("cwe/79", "pro"))).toBe("threat_class risk frequency_band statistics")
  for (const tier of ["enterprise", "admin"]) {
    const row = await get("cwe/CWE-79", tier)
    expect(gatedIn(row)).toBe("threat_class risk statistics percentage")
    expect([row.statistics, row.sources]).toEqual([{ cwe_top25_rank: 2 }, ["owasp", "cwe_master", "cwe_catalog"]])
  }
  const full = await internally(app, getCwe, { cwe_id: "79" })
  expect(gatedIn(full)).toBe(gated.join(" "))
  expect(full).toMatchObject({ description: "About XSS & more", kev_count: 2, statistics: { distinct_vendors: 1 } })
  await withoutFlag(app, "enable_extended_fields", async () =>
    expect((await internally(app, getCwe, { cwe_id: "79" })).statistics.by_year).toBeNull(),
  )
  expect(await get("cwe/9089", "pro")).toMatchObject({ threat_class: "INJECTION", class_via: "ancestor" })
  for (const id of ["4242", "xss"]) expect((await ask(`cwe/${id}`)).status).toBe(404)
})

it("widens the table to the catalogue only while that flag is on", async () => {
  const summary = async (query) => {
    const { schema_version, cwes, total_unique_cwes } = await get(`cwe-intelligence${query}`)
    return [schema_version, total_unique_cwes, "description" in cwes[79]]
  }
  expect(await summary("")).toEqual(["cwe-intel-v2", 3, true])
  expect(await summary("?scope=catalog")).toEqual(["cwe-intel-v2", 4, true])
  await withoutFlag(app, "enable_cwe_catalog_intelligence", async () => {
    expect(await summary("?scope=catalog")).toEqual(["cwe-intel-v1", 3, false])
    expect((await ask("cwe-intelligence?scope=all")).status).toBe(422)
    expect(await app.succeed("GET", "/api/v1/cves/CVE-2023-1001")).not.toHaveProperty("cwe_intel")
  })
})

it.each(["anonymous", "free", "registered", "pro", "enterprise"])(
  "shows %s the same of a weakness on a CVE as in its row",
  async (tier) => {
    const { cwe_intel } = await app.succeed("GET", "/api/v1/cves/CVE-2023-1001", { as: as[tier] })
    const { id, name, description, threat_class, impact } = await get("cwe/79", tier)
    expect(cwe_intel).toEqual([{ id, name, description, threat_class, impact, source: "MITRE CWE 4.15" }])
  },
)

it("leaves cwe_intel out when no weakness resolves", async () => {
  expect(await app.succeed("GET", "/api/v1/cves/CVE-2024-1004")).not.toHaveProperty("cwe_intel")
})

it("tags the shaped bytes", async () => {
  const { text, headers } = await ask("cwe-intelligence", "pro")
  const held = { "if-none-match": headers.get("etag") }
  expect(headers.get("etag")).toBe(`"${createHash("sha256").update(text).digest("hex")}"`)
  expect(headers.get("cache-control")).toBe("private, max-age=0, must-revalidate")
  expect(await ask("cwe-intelligence", "pro", held)).toMatchObject({ status: 304, text: "" })
  expect((await ask("cwe-intelligence", "free", held)).status).toBe(200)
})

it("shows frequencies as structure, bands, percentages or counts", async () => {
  const first = ({ datasets }) => datasets.kev.distributions?.threat_class[0]
  expect(first(await get(frequencies, "registered"))).toBeUndefined()
  const bands = { name: "INJECTION", frequency_band: "high", vs_nvd_baseline: "high" }
  expect(first(await get(frequencies, "pro"))).toEqual(bands)
  expect(first(await get(frequencies, "enterprise"))).toEqual({ name: "INJECTION", percentage: 50 })
  expect(first(await internally(app, getThreatFrequencies))).toMatchObject({ count: 1, baseline_ratio: 2 })
})

it("gives away no count in a shaped reply: three times the CVEs read the same", async () => {
  const shaped = ["anonymous", "free", "registered", "pro"].flatMap((tier) => analyses.map((path) => [path, tier]))
  const always = Object.keys(as).flatMap((tier) => [frequencies, "cwe-intelligence"].map((path) => [path, tier]))
  const read = (calls) =>
    Promise.all(calls.map(async (call) => (await ask(...call)).text.replace(/"generated_at":"[^"]+"/g, "")))
  const full = analyses.map((path) => [path, "enterprise"])
  const [before, fullBefore] = [await read([...shaped, ...always]), await read(full)]
  await loadCopies(3)
  expect(await read([...shaped, ...always])).toEqual(before)
  for (const text of await read(full)) expect(fullBefore).not.toContain(text)
})

it("opens the analyses, and serves the first frequencies, while tiering is off", async () => {
  await app.load({ "nvd/nvdcve-2.0-2025.json": nvdPage([cveWith("CVE-2025-1001", ["CWE-89"])]) })
  const injection = ({ snapshot, datasets }) => [snapshot, datasets.nvd.distributions.threat_class[0].percentage]
  expect(injection(await get(frequencies, "enterprise"))).toEqual(["live", 30.77])
  await withoutFlag(app, tiered, async () => {
    expect((await get("cwe")).total_classified_cves).toBe(13)
    expect(injection(await get(frequencies))).toEqual(["legacy", 25])
    expect(injection(await internally(app, getThreatFrequencies))).toEqual(["live", 30.77])
    expect(await get("cwe/79")).not.toHaveProperty("percentage")
  })
})

it("keeps the newest catalogue, whatever its format, and survives a broken one", async () => {
  await app.load({
    "cwe/weaknesses.json": JSON.stringify({ Weaknesses: [{ ID: "79", Name: "Cross-site scripting" }] }),
    "cwe/categories.json": "[]",
    "cwe/views.json": "[]",
    "cwe/cwev.json": JSON.stringify({ ContentVersion: "4.19", ContentDate: "2026-01-21" }),
    "cwe/cwec_v4.15.xml.zip": await cweZip(),
  })
  const [report] = await app.load({ "cwe/cwec_v5.xml": "<Weakness_Catalog><Weaknesses>" })
  expect(report.error).toContain("cwec_v5.xml is corrupt")
  expect((await get("cwe/79")).name).toBe("Cross-site scripting")
})

import { addDays, dayOf } from "@glacis/domain/kernel/days"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { kevCatalogue, nvdPage, nvdRecord, osvRecord, osvZip } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

const inDays = (days) => addDays(dayOf(Date.now()), days)
const release = (name, latest, days, rest) => ({
  name,
  latest: { name: latest },
  isEol: false,
  eolFrom: inDays(days),
  ...rest,
})

const catalogue = JSON.stringify({
  generated_at: "2025-06-01T00:00:00+00:00",
  result: [
    {
      name: "widget",
      label: "Acme Widget",
      category: "server-app",
      identifiers: [
        { type: "cpe", id: "cpe:/a:acme:widget" },
        { type: "purl", id: "pkg:npm/widget" },
      ],
      releases: [
        release("4", "4.0.1", 400),
        release("3", "3.2.0", 900, { isLts: true }),
        release("2", "2.9.0", 30),
        release("1", "1.5.0", -730),
      ],
    },
    { name: "relic", category: "os", tags: ["museum"], releases: [{ name: "1", isEol: true, eolFrom: null }] },
  ],
})

const flaw = (id, bounds, score) =>
  nvdRecord(id, {
    score,
    configurations: [
      { nodes: [{ cpeMatch: [{ vulnerable: true, criteria: "cpe:2.3:a:acme:widget:*:*", ...bounds }] }] },
    ],
  })

let app
let upstream
const get = (path) => app.request("GET", `/api/v1/eol/${path}`, { as: app.admin })
const read = (path) => app.succeed("GET", `/api/v1/eol/${path}`, { as: app.admin })

beforeAll(async () => {
  upstream = await startUpstream({ "/full": catalogue })
  app = await startApp({ GLACIS_FEED_EOL_URL: upstream.url })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it.each(["products", "products/widget", "replacements", "cves", "statistics", "timeline"])(
  "answers 503 for %s until the feed is loaded",
  async (path) => expect((await get(path)).status).toBe(503),
)

describe("with the dates alone", () => {
  beforeAll(() => app.pull("eol"))

  it.each([
    ["", ["relic", "widget"]],
    ["status=eol", ["relic"]],
    ["category=Server App", ["widget"]],
    ["vendor=ACME", ["widget"]],
    ["vendor=museum", ["relic"]],
    ["search=acme wid", ["widget"]],
    ["offset=1", ["widget"]],
  ])("lists products by %s", async (query, slugs) => {
    expect((await read(`products?${query}`)).items.map(({ product_slug }) => product_slug)).toEqual(slugs)
  })

  it("judges releases by today, not by the day of the feed", async () => {
    const { releases, next_eol_date } = await read("products/Acme Widget")
    expect(releases.map(({ status }) => status)).toEqual(["active", "active", "approaching_eol", "eol"])
    expect(next_eol_date).toBe(inDays(30))
    expect((await get("products/gizmo")).status).toBe(404)
  })

  it("recommends the long-term release, or nothing", async () => {
    expect((await read("replacements")).items).toMatchObject([
      { recommended: null },
      { recommended: { release: "3" }, alternatives: [{ release: "4" }], releases_to_replace: ["2", "1"] },
    ])
  })

  it("shows what ends soon", async () => {
    expect((await read("timeline?days=400")).items).toMatchObject([{ days_until_eol: 30 }, { release: "4" }])
    expect((await read("timeline?category=os")).total).toBe(0)
  })

  it("gives no CVE figures", async () => {
    expect((await get("cves")).status).toBe(503)
    expect(await read("statistics")).not.toHaveProperty("cves")
    expect(await read("products/widget/risk")).toMatchObject({
      release: "1",
      risk_score: 40,
      unfixed_cves: null,
      absent_inputs: ["exploited", "severity", "unfixed"],
    })
  })
})

describe("with CVEs", () => {
  beforeAll(async () =>
    app.load({
      "nvd/page.json": nvdPage([
        flaw("CVE-2024-0001", { versionEndExcluding: "2.3.0" }, 8),
        flaw("CVE-2024-0002", { versionStartIncluding: "2.0.0", versionEndExcluding: "3.1.0" }, 9.8),
        flaw("CVE-2024-0003", {}, 5),
        nvdRecord("CVE-2024-0005", { configurations: [] }),
      ]),
      "kev/kev.json": kevCatalogue(["CVE-2024-0001"]),
      "osv/npm/all.zip": await osvZip([
        osvRecord("GHSA-1", "npm", "widget", { fixed: "1.4.0", aliases: ["CVE-2024-0004"] }),
      ]),
    }),
  )

  it.each([
    [
      "CVE-2024-0001",
      "non_fixable",
      [{ unfixed_releases: ["1"], fixed_releases: ["2"], eol_releases: ["1"], in_kev: true }],
    ],
    ["CVE-2024-0002", "fixable", [{ unfixed_releases: ["2"], fixed_releases: ["3"], eol_releases: [] }]],
    ["CVE-2024-0003", "undetermined", [{ non_fixable: null }]],
    ["CVE-2024-0004", "fixable", [{ matched_by: ["purl"], fixed_releases: ["1"] }]],
    ["CVE-2024-0005", "untracked", []],
  ])("%s is %s", async (id, status, products) => expect(await read(`cves/${id}`)).toMatchObject({ status, products }))

  it.each([
    ["non_fixable_only=true", ["CVE-2024-0001"]],
    ["kev_only=true", ["CVE-2024-0001"]],
    ["min_cvss=7.5&limit=1", ["CVE-2024-0001"]],
    ["min_cvss=9.9", []],
  ])("filters by %s", async (query, ids) => {
    expect((await read(`cves?${query}`)).items.map(({ cve_id }) => cve_id)).toEqual(ids)
  })

  it("never calls a product that it cannot match free of CVEs", async () => {
    expect((await get("cves?product_slug=relic")).status).toBe(404)
    expect((await read("products/relic/risk")).unfixed_cves).toBeNull()
  })

  it("counts and scores them", async () => {
    expect(await read("statistics")).toMatchObject({
      releases: { total: 5, active: 2, approaching_eol: 1, eol: 2 },
      cves: { correlated: 4, non_fixable: 1, non_fixable_in_kev: 1 },
    })
    const risk = await read("products/widget/risk")
    expect(risk).toMatchObject({
      risk_score: 72.5,
      unfixed_cves: 1,
      undetermined_cves: 1,
      components: { severity: 0.8 },
    })
    const as = await app.mintKey(app.admin, "api_power")
    expect(JSON.stringify(await app.succeed("GET", "/api/v1/eol/products/widget/risk", { as }))).not.toContain(
      "components",
    )
  })
})

import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { embeddedDatabase } from "../support/database.ts"
import { internalKey } from "../support/internal.ts"
import { clients, overHttp, overStdio } from "../support/mcp.ts"

const log4shell = { cve_id: "CVE-2021-44228" }
const some = (fields) => expect.arrayContaining([expect.objectContaining(fields)])
const filled = { items: expect.arrayContaining([expect.anything()]) }

/** Each tool's arguments, a part of its result, and a part of its text. */
/** A release can be asked for only once. */
let asked = 0

const calls = {
  search_cves: [{ query: "log4j", ps_hp_tier: 1 }, { items: some(log4shell) }, "CVE-2021-44228: CRITICAL 10"],
  get_cve_intelligence: [log4shell, { in_kev: true, service_score: { ps_hp_tier: 1 } }, "since 2021-12-10"],
  get_service_score: [log4shell, { components: { cvss: 1, kev: 1 } }, "tier 1 (Urgent)"],
  get_high_profile_cves: [{ tier: 1, limit: 3 }, { items: some(log4shell) }, "call again with offset 3"],
  get_enterprise_watchlist: [{ category: "file_transfer" }, { items: some({ cve_id: "CVE-2023-34362" }) }, "MOVEit"],
  get_threat_actors_by_cve: [log4shell, { items: some({ name: "LockBit" }) }, "reported to use it"],
  check_enterprise_critical: [{ vendor: "Fortinet", product: "FortiOS" }, { category: "network_edge" }, "**on**"],
  list_eol_products: [{ search: "node" }, { items: some({ product_slug: "nodejs" }) }, "- nodejs"],
  get_eol_product: [{ product_slug: "log4j" }, { releases: some({ release: "1", status: "eol" }) }, "2015-10-15"],
  get_eol_cve_correlations: [
    { non_fixable_only: true, kev_only: true },
    { items: some({ non_fixable: true }) },
    "No fix in",
  ],
  get_cve_eol_status: [log4shell, { products: some({ product_slug: "log4j" }) }, "in log4j"],
  get_eol_replacements: [{ category: "framework" }, { items: some({ product_slug: "angular" }) }, "- angular:"],
  get_eol_replacement: [{ product_slug: "log4j" }, { recommended: { release: "2" } }, "move to 2"],
  get_eol_statistics: [{}, { products: { total: 464 } }, "Products: 464"],
  get_eol_timeline: [{ days: 3650, category: "os" }, { items: some({ category: "os" }) }, "support ends from"],
  get_eol_risk_score: [{ product_slug: "log4j" }, { status: "eol" }, "of 100"],
  get_ai_attributed_cves: [{ program: ["big_sleep"] }, { items: [{ cve_id: "CVE-2025-6965" }] }, "google, big_sleep"],
  calculate_custom_service_score: [{ cvss: 10, in_kev: true }, { ps_hp_score: 40 }, "PS-HP 40 of 100"],
  explain_score_components: [log4shell, { component_evidence: { kev: "Listed in CISA KEV" } }, "- kev 1"],
  intel_get: [
    { entity: "malware", entity_id: "pkg:npm/chalk@5.6.1" },
    { deterministic: { classification: { verdict: "MALICIOUS" } } },
    "verdict MALICIOUS",
  ],
  intel_search: [{ entity: "cwe", q: "SQL injection" }, { items: some({ id: "CWE-89" }) }, "- CWE-89"],
  intel_vocabularies: [{}, { confidence_cutpoints: { VERY_HIGH: 0.9 } }, "known_campaign"],
  intel_research_start: [{ kind: "CVE_ANALYSIS", target: "CVE-2021-44228" }, { kind: "CVE_ANALYSIS" }, "Job "],
  intel_research_status: [({ intel_research_start: { job_id } }) => ({ job_id }), { target: "CVE-2021-44228" }, "Job "],
  suggest_version: [{ package: "pkg:npm/lodash@4.17.20" }, { suggested: { findings: [] } }, "Use 4."],
  request_exception: [
    () => ({ package: `pkg:npm/lodash@4.17.${++asked}`, reason: "A test" }),
    { status: "pending" },
    "is pending",
  ],
  check_packages: [
    {
      packages: [
        { ecosystem: "npm", name: "chalk", version: "5.6.1" },
        { ecosystem: "npm", name: "lodash", version: "4.17.20" },
      ],
    },
    { results: [{ action: "block" }, { action: "warn", safe_upgrade_version: "4.18.0" }] },
    "chalk 5.6.1 (npm): **Blocked: do not install**",
  ],
  get_cra_evidence: [{ purls: ["pkg:npm/lodash@4.17.20"] }, { components: [{ name: "lodash" }] }, "CVE-2021-23337"],
}

/** By URI or template: the value for its variable, and a part of what it holds. */
const reads = {
  "svc://cve/{cve_id}": ["CVE-2021-44228", { cvss: 10 }],
  "svc://kev/catalog": ["", { items: some({ in_kev: true }) }],
  "svc://threat-actors": ["", { items: some({ name: "LockBit" }) }],
  "svc://high-profile/tier/{tier}": ["1", { items: some(log4shell) }],
  "svc://enterprise-watchlist": ["", { items: some({ is_enterprise_watchlist: true }) }],
  "svc://enterprise-cpe/{category}": ["file_transfer", { cve_ids: expect.arrayContaining(["CVE-2023-34362"]) }],
  "svc://eol/products": ["", { total: 464 }],
  "svc://eol/products/{slug}": ["nodejs", { product_name: "Node.js" }],
  "svc://eol/cve-correlation": ["", filled],
  "svc://eol/replacements": ["", filled],
  "svc://eol/statistics": ["", { products: { total: 464 } }],
  "svc://eol/timeline": ["?days=3650", filled],
}

let app
let key
let privileged

beforeAll(async () => {
  app = await startApp({ GLACIS_RATE_LIMIT_MULTIPLIER: "10" }, embeddedDatabase())
  await app.run(deriveDue)
  key = await app.mintKey(app.admin, "api_unlimited")
  privileged = (await internalKey(app, { org_id: app.orgId })).headers
})
afterAll(() => app.stop())

const ways = {
  HTTP: (kind) => overHttp(kind, `${app.url}/api/v1/mcp`, { "x-api-key": key }),
  "the privileged plane": (kind) => overHttp(kind, `${app.url}/internal/v1/mcp`, privileged),
  "stdio, on the local database": (kind) => overStdio(kind, app.environment),
  "stdio, through a server": (kind) => overStdio(kind, { GLACIS_API_URL: app.url, GLACIS_API_KEY: key }),
}

describe.each(Object.entries(clients))("the official %s", (_, kind) => {
  describe.each(Object.entries(ways))("over %s", (way, connect) => {
    let client
    beforeAll(async () => {
      client = await connect(kind)
    })
    afterAll(() => client.close())

    it("lists and calls every tool", async () => {
      const names = (await client.listTools()).tools.map(({ name }) => name)
      // An internal key has no user to ask for.
      const offered = Object.entries(calls).filter(
        ([name]) => name !== "request_exception" || way !== "the privileged plane",
      )
      const local = way.startsWith("stdio") ? ["scan_project"] : []
      expect(names.sort()).toEqual([...offered.map(([name]) => name), ...local].sort())
      const results = {}
      for (const [name, [given, part, words]] of offered) {
        const result = await client.callTool({ name, arguments: typeof given === "function" ? given(results) : given })
        expect(result, name).toMatchObject({
          content: [{ type: "text", text: expect.stringContaining(words) }],
          structuredContent: part,
        })
        expect(result.content[0].text, name).not.toMatch(/Ignored, as|undefined|\[object /)
        results[name] = result.structuredContent
      }
    })

    it("lists and reads every resource", async () => {
      const { resources } = await client.listResources()
      const { resourceTemplates } = await client.listResourceTemplates()
      const listed = [...resources.map(({ uri }) => uri), ...resourceTemplates.map(({ uriTemplate }) => uriTemplate)]
      expect(listed.sort()).toEqual(Object.keys(reads).sort())
      for (const [template, [value, part]] of Object.entries(reads)) {
        const { contents } = await client.readResource({ uri: template.replace(/(\{\w+\})?$/, value) })
        expect(JSON.parse(contents[0].text), template).toMatchObject(part)
      }
    })
  })
})

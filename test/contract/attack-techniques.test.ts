import { getCveTechniques } from "@glacis/domain/intel/weakness/techniques/technique-lookups"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { nvdPage } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import {
  attackBundle,
  capecBundle,
  csvMappings,
  cveWith,
  internally,
  kevMappings,
  mappedCves,
  queryFlaw,
  scriptFlaw,
  withoutFlag,
} from "../support/weaknesses.ts"

const cves = [
  ...mappedCves,
  cveWith("CVE-2024-0001", ["CWE-79"], scriptFlaw),
  cveWith("CVE-2024-0002", ["CWE-89"], scriptFlaw),
  cveWith("CVE-2024-0003", ["CWE-79"], "A script flaw"),
  cveWith("CVE-2024-0004", [], scriptFlaw),
]
let app
let upstream

const block = async (id, as) =>
  (await app.succeed("GET", `/api/v1/cves/${id}/attack-techniques`, { as })).attack_techniques
const reverse = (path) => app.request("GET", `/api/v1/attack-techniques/by-technique/${path}`)

beforeAll(async () => {
  upstream = await startUpstream({
    "/enterprise-attack.json": attackBundle,
    "/stix-capec.json": capecBundle,
    "/Att%26ckToCveMappings.csv": csvMappings,
    "/kev-07.28.2025_attack-16.1-enterprise.json": kevMappings,
  })
  const { url } = upstream
  app = await startApp({
    GLACIS_FEED_ATTACK_URL: url,
    GLACIS_FEED_CAPEC_URL: url,
    GLACIS_FEED_ATTACK_MAPPINGS_URL: url,
  })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it("says nothing until there is a model", async () => {
  await app.load({ "nvd/nvdcve-2.0-2024.json": nvdPage(cves) })
  expect((await reverse("T1059")).status).toBe(404)
  for (const source of ["attack", "capec"]) await app.pull(source)
  expect((await reverse("T1059")).status).toBe(503)
  expect(await block("CVE-2024-0001")).toBeUndefined()
  await app.pull("attack-mappings")
  expect(await app.sourceStatus("attack-mappings")).toMatchObject({ state: "ok", records: 20 })
})

it.each([
  ["CVE-2024-0001", "corroborated", ["T1059"]],
  ["CVE-2024-0002", "silent", []],
  ["CVE-2024-0003", "below_quality_floor", []],
  ["CVE-2024-0004", "unadjudicated", []],
])("finds %s %s", async (id, state, techniques) => {
  const found = await block(id)
  expect([found.state, found.techniques.map(({ technique_id }) => technique_id)]).toEqual([state, techniques])
  expect(found.attack_technique_attribution.licence).toBe("Apache-2.0")
  expect((await app.succeed("GET", `/api/v1/cves/${id}`)).attack_techniques).toEqual(found)
})

it("adds sources, score and versions tier by tier", async () => {
  const acme = await tenant(app)
  const seenBy = async (tier) => (await block("CVE-2024-0001", (await acme.user({ tier })).session)).techniques[0]
  const open = {
    technique_id: "T1059",
    technique_name: "Command and Scripting Interpreter",
    technique_tactics: ["initial-access"],
    technique_url: "https://attack.mitre.org/techniques/T1059",
    attack_technique_tier: "corroborated",
    attack_technique_claim_type: "inferred",
  }
  const sourced = { ...open, attack_technique_sources: ["text_classifier", "capec", "curated_same_cwe"] }
  expect(await seenBy("free")).toEqual(open)
  expect(await seenBy("registered")).toEqual(sourced)
  expect(await seenBy("enterprise")).toEqual({ ...sourced, attack_technique_supervised_score: expect.any(Number) })
  const { attack_techniques } = await internally(app, getCveTechniques, { cve_id: "CVE-2020-2000" })
  expect(attack_techniques.techniques).toMatchObject([
    { attack_technique_claim_type: "curated", attack_technique_attack_version: "18.1" },
  ])
})

it("pages a technique's CVEs by id, and knows only current parent techniques", async () => {
  expect((await reverse("t1059?limit=2&offset=9")).body).toMatchObject({
    technique_id: "T1059",
    total: 11,
    returned: 2,
    cves: [{ cve_id: "CVE-2020-1009" }, { cve_id: "CVE-2024-0001" }],
  })
  for (const id of ["T1059.007", "T1064", "T9999"]) expect((await reverse(id)).status).toBe(404)
})

it("gives GraphQL the same block, and neither has it while the flag is off", async () => {
  const body = { query: '{ cve(id: "CVE-2024-0001") { attackTechniques } }' }
  const inGraph = async () => (await app.succeed("POST", "/api/v1/graphql", { body })).data.cve.attackTechniques
  expect(await inGraph()).toEqual(await block("CVE-2024-0001"))
  await withoutFlag(app, "enable_cve_attack_techniques", async () => {
    expect(await inGraph()).toBeNull()
    expect(await app.succeed("GET", "/api/v1/cves/CVE-2024-0001")).not.toHaveProperty("attack_techniques")
  })
})

it("gives GraphQL the block in a search too, shaped by tier, without the enrichment flag", async () => {
  const body = { query: '{ searchCves(q: "CVE-2024-0001") { items { attackTechniques } } }' }
  await withoutFlag(app, "enable_purple_enrichment_fields", async () => {
    for (const as of [undefined, app.admin]) {
      const { data } = await app.succeed("POST", "/api/v1/graphql", { as, body })
      expect(data.searchCves.items).toEqual([{ attackTechniques: await block("CVE-2024-0001", as) }])
    }
  })
})

it("judges a changed CVE again, and forgets a rejected one", async () => {
  const lastModified = "2025-01-01T00:00:00.000"
  const changed = [
    cveWith("CVE-2024-0001", ["CWE-79"], scriptFlaw, { lastModified, vulnStatus: "Rejected" }),
    cveWith("CVE-2024-0002", ["CWE-89"], queryFlaw, { lastModified }),
  ]
  await app.load({ "nvd/nvdcve-2.0-modified.json": nvdPage(changed) })
  expect(await block("CVE-2024-0001")).toBeUndefined()
  expect([(await reverse("T1059")).body.total, (await reverse("T1190")).body.total]).toEqual([10, 11])
})

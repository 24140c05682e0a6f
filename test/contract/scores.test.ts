import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { exploitationFeeds } from "../support/exploitation.ts"
import { nvdPage, nvdRecord, standardFeeds } from "../support/records.ts"

let app
const sessions = {}

beforeAll(async () => {
  app = await startApp()
  await app.load({ ...(await standardFeeds()), ...(await exploitationFeeds()) })
  const acme = await tenant(app)
  for (const tier of ["registered", "pro", "enterprise"]) sessions[tier] = (await acme.user({ tier })).session
})
afterAll(() => app.stop())

const get = (path, tier = "enterprise") => app.succeed("GET", `/api/v1/${path}`, { as: sessions[tier] })
const idsAt = async (path) => (await get(path)).items.map(({ cve_id }) => cve_id)
const edit = (method, path, body) =>
  app.request(method, `/api/v1/admin/enterprise-watchlist${path}`, { as: app.admin, body })

it("scores a CVE alike in REST and GraphQL", async () => {
  // 19.6 for CVSS, 18 for EPSS, 20 for KEV, 15 for the exploit, 10 for ransomware and 2.7 for GitHub.
  expect((await app.succeed("GET", "/api/v1/cves/CVE-2024-0001")).ps_hp).toEqual({
    score: 85.3,
    tier: 1,
    tier_name: "Urgent",
    absent_inputs: ["bugbounty"],
  })
  const query = '{ cve(id: "CVE-2024-0001") { ps_hp { score } } }'
  expect((await app.succeed("POST", "/api/v1/graphql", { body: { query } })).data.cve.ps_hp).toEqual({ score: 85.3 })
})

it("shapes the score by tier", async () => {
  const [registered, pro, enterprise] = await Promise.all(
    Object.keys(sessions).map((tier) => get("glacis/score/CVE-2024-0001", tier)),
  )
  const added = (to, from) => Object.keys(to).filter((key) => !(key in from))
  expect(added(pro, registered)).toEqual([
    "component_levels",
    "enterprise_category",
    "hp_rationale",
    "github_repo_count",
  ])
  expect(added(enterprise, pro)).toEqual(["components", "executive_summary", "enterprise_risk_score"])
  expect(registered.hp_reasons).toEqual(["Exploited in the wild", "Tied to ransomware", "High severity"])
  expect([pro.hp_reasons.length, enterprise.hp_reasons.length]).toEqual([5, 6])
  expect(pro.hp_rationale.length).toBeLessThan(enterprise.hp_rationale.length)
  expect(pro.component_levels).toMatchObject({ cvss: "H", github: "M", enterprise: "L", bugbounty: null })
  expect(enterprise.components).toMatchObject({ cvss: 0.98, epss: 0.9, bugbounty: null })
})

it("ranks what is high-profile, with a CVE that only KEV knows", async () => {
  expect(await idsAt("glacis/high-profile")).toEqual(["CVE-2024-0001", "CVE-2024-0009"])
  expect(await idsAt("glacis/high-profile?tier=2")).toEqual(["CVE-2024-0009"])
  expect(
    (await app.request("GET", "/api/v1/glacis/high-profile?enterprise_category=x", { as: app.admin })).status,
  ).toBe(404)
})

it("follows the operator's edits of the watchlist", async () => {
  const draft = { vendor: " ACME ", product: "Wid*", category: "Shop-Floor", risk_weight: 0.5 }
  const { body: entry } = await edit("POST", "", draft)
  expect(entry).toMatchObject({ vendor: "acme", product: "wid*", category: "shop_floor" })
  expect((await edit("POST", "", draft)).status).toBe(409)
  expect((await edit("POST", "", { ...draft, product: "*get" })).status).toBe(422)
  expect(await get("glacis/score/CVE-2024-0001")).toMatchObject({
    ps_hp_score: 89.3,
    enterprise_category: "shop_floor",
  })
  expect(await get("glacis/enterprise-critical?vendor=Acme&product=Widget%20Pro")).toMatchObject({ risk_weight: 0.5 })

  await app.run(deriveDue)
  expect(await get("glacis/enterprise-categories/shop_floor")).toMatchObject({
    kev_count: 2,
    ransomware_count: 1,
    cve_ids: ["CVE-2024-0001", "CVE-2024-0009", "CVE-2024-0002"],
  })
  expect(await get("glacis/enterprise-categories/shop_floor", "registered")).toEqual({
    category: "shop_floor",
    products: [{ vendor: "acme", product: "wid*" }],
    cve_count: 3,
  })

  expect((await edit("PUT", `/${entry.id}`, { ...draft, risk_weight: 1 })).body.risk_weight).toBe(1)
  expect((await edit("DELETE", `/${entry.id}`)).status).toBe(200)
  expect((await edit("DELETE", `/${entry.id}`)).status).toBe(404)
  await app.run(deriveDue)
  expect(await idsAt("glacis/enterprise-watchlist")).toEqual([])
})

it("gives no score to a CVE that is rejected or that nothing rates", async () => {
  const rejected = nvdRecord("CVE-2024-0002", { vulnStatus: "Rejected", lastModified: "2025-01-01T00:00:00" })
  await app.load({ "nvd/later.json": nvdPage([rejected, nvdRecord("CVE-2024-0005", { metrics: {} })]) })
  for (const id of ["CVE-2024-0002", "CVE-2024-0005"]) expect((await get(`cves/${id}`)).ps_hp).toBeNull()
  expect(await app.sql("SELECT cve_id FROM cve_score")).toHaveLength(2)
})

it("puts trust on evaluation results, and none on what is unchecked", async () => {
  const results = await app.evaluate(app.admin, "npm evil 1.0.1", "npm exploited 1.0.0", "npm fine 1.0.0", "Go x 1.0.0")
  expect(results.map(({ ps_oss_score }) => ps_oss_score)).toEqual([0, 41, 100, null])
})

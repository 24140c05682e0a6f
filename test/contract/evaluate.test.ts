import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { admin } from "../support/api.ts"
import { startApp } from "../support/app.ts"
import { standardFeeds } from "../support/records.ts"

const path = "/api/v1/firewall/evaluate"
const one = { packages: [{ ecosystem: "npm", name: "evil", version: "1.0.1" }] }
let app
let key

beforeAll(async () => {
  app = await startApp()
  key = await app.mintKey(app.admin, "firewall")
})
afterAll(() => app.stop())

const withFlagOff = async (name, check) => {
  await app.change("flags", "INSERT INTO flag VALUES ($1, false)", name)
  await check().finally(() => app.change("flags", "DELETE FROM flag"))
}

it("answers 503, not an empty success, before any data is loaded", async () => {
  expect(await app.request("POST", path, { as: key, body: one })).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining("glacis sync") },
  })
  expect((await app.request("GET", "/api/v1/cves/CVE-2024-0001")).status).toBe(503)
})

describe("with data", () => {
  beforeAll(async () => app.load(await standardFeeds()))

  it("judges by the starter rules, in the order asked, and audits all but plain allows", async () => {
    const results = await app.evaluate(
      key,
      "NPM evil 1.0.0",
      "npm evil 1.0.1",
      "npm exploited 1.0.0",
      "npm risky 1.0.0",
      "cargo a 1.0.0",
      "npm constructor 1.0.0",
    )
    expect(results.map(({ action }) => action)).toEqual(["allow", "block", "require_approval", "warn", "warn", "allow"])
    expect(results[0].ecosystem).toBe("NPM")
    expect(results[3]).toMatchObject({ safe_upgrade_version: "1.5.0", decided_by: { kind: "rule" } })
    expect(results[4].unchecked).toBe("crates.io advisories are not synced yet")
    const audited = await app.sql("SELECT package_name, action_taken FROM firewall_audit ORDER BY log_id")
    expect(audited.map((row) => Object.values(row).join(" "))).toEqual([
      "evil block",
      "exploited require_approval",
      "risky warn",
      "a warn",
    ])
  })

  it("gives one finding for records that alias one CVE, under any spelling of the name", async () => {
    const [{ findings }] = await app.evaluate(key, "pypi my_LIB 1.0")
    expect(findings).toMatchObject([
      { id: "GHSA-my-lib", aliases: ["CVE-2024-0002", "PYSEC-2024-1"], cvss: 5.3, epss: 0.00006 },
    ])
  })

  it("blocks a version that cannot be compared with a malware report, but not a scoped namesake", async () => {
    expect(await app.evaluate(key, "npm evil latest", "npm @acme/evil 1.0.1")).toMatchObject([
      { action: "block", findings: [{ undetermined: true }] },
      { action: "allow", findings: [] },
    ])
  })

  it("calls a name that no package can have unchecked, and never clean", async () => {
    const garbled = ["npm evil@1.0.1", "npm %40acme/util", "npm @acme%2futil", "PyPI my-lib[x]", "Maven log4j-core"]
    const possible = ["npm @acme/JSON.x~", "PyPI Some_Lib.2", "Maven org.acme/lib", "Go example.com/A/v2"]
    const results = await app.evaluate(app.admin, ...[...garbled, ...possible].map((name) => `${name} 1.0.1`))
    expect(results.map(({ unchecked = "" }) => unchecked.endsWith("package can have this name"))).toEqual([
      ...garbled.map(() => true),
      ...possible.map(() => false),
    ])
    expect(results[0]).toMatchObject({ action: "warn", ps_oss_score: null })
  })

  it("audits an allow that an entry lifted", async () => {
    const body = { ecosystem: "npm", package_name: "risky", version: "1.2.0", scope: "org" }
    await app.succeed("POST", "/api/v1/firewall/allowlist", { as: app.admin, body })
    const [result] = await app.evaluate(key, "npm risky 1.2.0")
    expect(result).toMatchObject({
      action: "allow",
      decided_by: { kind: "allowlist" },
      matching_rules: [{ priority: 50 }],
    })
    expect(await app.sql("SELECT action_taken FROM firewall_audit WHERE package_version = '1.2.0'")).toEqual([
      { actionTaken: "allow" },
    ])
  })

  it("sends no verdict that it could not audit", async () => {
    const body = { packages: [{ ecosystem: "npm", name: "risky", version: "1.2.0" }] }
    await app.sql("ALTER TABLE firewall_audit RENAME TO out_of_reach")
    const reply = await app.request("POST", "/api/v1/firewall/evaluate", { as: key, body })
    await app.sql("ALTER TABLE out_of_reach RENAME TO firewall_audit")
    expect([reply.status, reply.body]).toEqual([500, { detail: expect.any(String), code: "internal_error" }])
  })

  it("has exactly the fixed fields without the extended flag", () =>
    withFlagOff("enable_extended_fields", async () => {
      const reply = await app.succeed("POST", path, { as: key, body: one })
      expect(Object.keys(reply)).toEqual(["results", "approval_ids", "evaluated_at", "cache_ttl_seconds"])
      expect(Object.keys(reply.results[0]).join(" ")).toBe(
        "package version ecosystem action matching_rules mpi ps_oss_score package_age_hours trust_context notifications",
      )
      expect(Object.keys(reply.results[0].matching_rules[0])).toEqual(["rule_id", "name", "priority"])
    }))

  it("checks the flag before the credential", () =>
    withFlagOff("enable_firewall_rules_engine", async () => {
      expect((await app.request("POST", path, { as: "wrong", body: one })).status).toBe(503)
      const [rules, unknown] = [
        await app.request("GET", "/api/v1/firewall/rules", { as: key }),
        await app.request("GET", "/nothing"),
      ]
      expect([rules.status, rules.text]).toEqual([404, unknown.text])
    }))

  it("checks the credential and its category before the input, with rate headers on every keyed reply", async () => {
    expect((await app.request("POST", path, { body: "{" })).status).toBe(401)
    const wrongKind = await app.request("POST", path, { as: await app.mintKey(app.admin, "api_power"), body: "{" })
    expect(wrongKind).toMatchObject({ status: 403, body: { detail: "scope not permitted" } })
    expect(wrongKind.headers.get("x-ratelimit-remaining")).toBe("5000")
  })

  it.each([
    ["no JSON", "{", 422],
    ["no packages", { packages: [] }, 422],
    ["501 packages", { packages: Array(501).fill(one.packages[0]) }, 422],
    ["a NUL in a name", { packages: [{ ...one.packages[0], name: "a\0" }] }, 422],
    ["two megabytes", " ".repeat(2 ** 21), 413],
  ])("refuses %s", async (_, body, status) => {
    expect(await app.request("POST", path, { as: key, body })).toMatchObject({
      status,
      body: { detail: expect.any(String) },
    })
  })

  it("takes a key in each header form, with stray quotes and spaces", async () => {
    for (const headers of [{ "x-api-key": `"${key}" ` }, { authorization: `ApiKey ${key}` }]) {
      expect((await app.request("POST", path, { headers, body: one })).status).toBe(200)
    }
  })

  it("grants exactly the hourly limit to racing calls", async () => {
    const limited = await app.mintKey(app.admin, "api_basic")
    const replies = await Promise.all(
      Array.from({ length: 110 }, () => app.request("GET", "/api/v1/cves/CVE-2024-0001", { as: limited })),
    )
    const refused = replies.filter(({ status }) => status === 429)
    expect(refused).toHaveLength(10)
    expect(Number(refused[0].headers.get("retry-after"))).toBeGreaterThan(0)
  })

  it("shapes a CVE by tier, and knows one that only KEV names", async () => {
    const anonymous = await app.succeed("GET", "/api/v1/cves/cve-2024-0001")
    expect(anonymous).toMatchObject({
      cve_id: "CVE-2024-0001",
      severity: "CRITICAL",
      epss: 0.9,
      in_kev: true,
      kev_added_at: "2025-05-01",
    })
    expect(anonymous).not.toHaveProperty("products")
    expect((await app.succeed("GET", "/api/v1/cves/CVE-2024-0001", { as: app.admin })).products).toEqual([
      { vendor: "acme", product: "widget" },
    ])
    expect(await app.succeed("GET", "/api/v1/cves/CVE-2024-0009")).toMatchObject({ in_kev: true, cvss: null })
    expect((await app.request("GET", "/api/v1/cves/CVE-2024-0404")).status).toBe(404)
    expect((await app.request("GET", "/api/v1/cves/CVE-2024-0001", { as: "svc_api_basic_wrong" })).status).toBe(401)
  })

  it("takes the session cookie, but not from another site", async () => {
    const cookie = (await app.request("POST", "/api/v1/auth/login", { body: admin })).headers.get("set-cookie")
    expect(cookie).toMatch(/HttpOnly.*SameSite=Strict/)
    const call = (origin) => app.request("POST", path, { body: one, headers: { cookie: cookie.split(";")[0], origin } })
    expect([(await call(app.url)).status, (await call("https://other.example")).status]).toEqual([200, 403])
  })

  it("lists the starter rules, and describes its routes", async () => {
    expect(await app.succeed("GET", "/api/v1/firewall/rules", { as: key })).toMatchObject({ total: 7 })
    const { paths } = await app.succeed("GET", "/api/v1/openapi.json")
    expect(paths[path].post.requestBody.content["application/json"].schema.required).toEqual(["packages"])
  })
})

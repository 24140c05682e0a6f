import { starterRulesMatchUnknown } from "@glacis/adapters-sql/migrations/0030-starter-rules"
import { describe, expect, it } from "vitest"
import { firewallCalls, packagesOf } from "../../support/firewall.ts"
import { packageLock } from "../../support/records.ts"
import { app, bodyOf, company, npmEntry } from "./world.ts"

const hook = "https://hooks.example/services/secret-path?token=secret"

describe("a look", () => {
  it("gives evaluate's verdicts, and leaves no audit row, approval or alert", async () => {
    const { admin, org } = await company()
    await admin.post("rules", { name: "Tell", action: "warn", conditions: {}, notifications: [hook] })
    const { results } = await bodyOf(admin.post("check", packagesOf("npm evil 1.0.1", "npm exploited 1.0.0")))
    expect(results.map(({ action }) => action)).toEqual(["block", "require_approval"])
    const traces = () =>
      Promise.all(["audit", "approvals"].map(async (path) => (await bodyOf(admin.get(path))).total > 0))
    const alerts = async () => (await app.sql("SELECT 1 FROM outbox WHERE org_id = $1", org.id)).length > 0
    expect([...(await traces()), await alerts()]).toEqual([false, false, false])
    await admin.actions("npm exploited 1.0.0")
    expect([...(await traces()), await alerts()]).toEqual([true, true, true])
  })
})

describe("a rule's webhook", () => {
  it("is whole for tenant admins alone, and never in a stored report or on a device", async () => {
    const { admin, person } = await company()
    await admin.post("rules", { name: "Tell", action: "warn", conditions: {}, notifications: [hook] })
    const member = await person()
    const { ok, enroll } = firewallCalls(app)
    const device = (await enroll(await admin.key("firewall"))).api_key
    const lockfiles = [{ path: "package-lock.json", content: packageLock({ fine: "1.0.0" }) }]
    const { scan_id } = await ok("POST scans", admin.session, { lockfiles })
    const replies = await Promise.all([
      ok("POST evaluate", member.session, packagesOf("npm fine 1.0.0")),
      ok("GET rules", member.session),
      ok(`GET scans/${scan_id}`, member.session),
      ok("POST agent/evaluate", device, packagesOf("npm fine 1.0.0")),
      ok("GET agent/policy", device),
    ])
    for (const text of replies.map((reply) => JSON.stringify(reply))) {
      expect([text.includes('"https://hooks.example"'), text.includes("secret")]).toEqual([true, false])
    }
    expect((await admin.get("rules")).text).toContain(hook)
  })
})

describe("skills and extensions", () => {
  it("are decided by entries of their kind, and by nothing that concerns a package of the same name", async () => {
    const { admin } = await company()
    await admin.post("allowlist", npmEntry("fine", null, { verdict: "block", target_kind: "agent_skill" }))
    const packages = [
      ["fine", "agent_skill"],
      ["fine", "openvsx"],
      ["fine", "package"],
      ["evil", "agent_skill"],
    ].map(([name, target_kind]) => ({ ecosystem: "npm", name, version: "1.0.1", target_kind }))
    const { results } = await bodyOf(admin.post("evaluate", { packages }))
    expect(results.map(({ action, gaps }) => [action, ...gaps.map(({ code }) => code)])).toEqual([
      ["block", "no_feed"],
      ["warn", "no_feed"],
      ["allow"],
      ["warn", "no_feed"],
    ])
  })
})

describe("the version to move to", () => {
  it("is none that the tenant's policy stops", async () => {
    const { admin } = await company()
    const advice = async () => (await app.evaluate(admin.session, "npm risky 1.0.0"))[0].recommended_version
    expect(await advice()).toBe("1.5.0")
    await admin.post("allowlist", npmEntry("risky", "1.5.0", { verdict: "block" }))
    expect(await advice()).toBe("")
  })
})

describe("name patterns", () => {
  const rule = (name_patterns) => ({ name: "Names", action: "warn", conditions: { name_patterns } })
  const searching = (count) => Array.from({ length: count }, (_, index) => `*fork-${index}*`)

  it("are refused where they could stall other tenants", async () => {
    const { admin } = await company()
    expect((await admin.post("rules", rule([`*${"a?".repeat(9)}*`]))).status).toBe(422)
    const { rule_id } = await bodyOf(admin.post("rules", rule(searching(200))))
    expect((await admin.post("rules", rule(searching(1)))).body.detail).toContain("at most 200 name patterns")
    expect((await admin.put(`rules/${rule_id}`, rule(searching(199)))).status).toBe(200)
    expect((await admin.post("rules", rule(searching(1)))).status).toBeLessThan(300)
  })
})

describe("starter rules that skip the unknown", () => {
  it("are migrated, unless somebody edited them", async () => {
    const { admin, org } = await company()
    await app.change("policy", "UPDATE firewall_rule SET on_unknown = 'skip' WHERE org_id = $1", org.id)
    const rules = async () => (await bodyOf(admin.get("rules"))).items
    const { rule_id } = (await rules()).find(({ conditions }) => conditions.min_cvss)
    await admin.put(`rules/${rule_id}`, { on_unknown: "skip" })
    for (const statement of starterRulesMatchUnknown) await app.change("policy", statement)
    const matching = (await rules()).filter(({ on_unknown }) => on_unknown === "match")
    expect(matching.map(({ name }) => name)).toEqual(["Hold releases under 48 hours old"])
  })
})

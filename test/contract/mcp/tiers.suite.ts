import { describe, expect, it } from "vitest"

const cve = { cve_id: "CVE-2024-0001" }
const added = (to, from) => Object.keys(to).filter((key) => !(key in from))
const evil = { ecosystem: "npm", name: "evil", version: "1.0.1" }
const firewallTools = ["check_packages", "suggest_version", "request_exception"]

export default (world) => {
  const byTier = (ask) =>
    Promise.all(["mcp", "api_power", "api_unlimited", "internal"].map((name) => ask(world.as[name])))

  describe("tiers", () => {
    it("shape a score's fields", async () => {
      const [registered, pro, enterprise, internal] = await byTier((as) => as.json("get_service_score", cve))
      expect(registered).toMatchObject({ ps_hp_score: 85.3, ps_hp_tier: 1, is_enterprise_watchlist: false })
      expect(registered.hp_reasons).toEqual(["Exploited in the wild", "Tied to ransomware", "High severity"])
      expect(pro.hp_reasons).toHaveLength(5)
      expect(added(pro, registered)).toEqual([
        "component_levels",
        "enterprise_category",
        "hp_rationale",
        "github_repo_count",
      ])
      expect(added(enterprise, pro)).toEqual(["components", "executive_summary", "enterprise_risk_score"])
      expect(added(internal, enterprise)).toEqual(["weights"])
      expect(await world.as.api_basic.json("get_service_score", cve)).toEqual(registered)
      expect(await world.as.api_integration.json("get_service_score", cve)).toEqual(pro)
    })

    it("shape the text too", async () => {
      const texts = await byTier((as) => as.text("get_cve_intelligence", cve))
      expect(texts.map((text) => /Components: cvss (\S+),/.exec(text)?.[1])).toEqual([undefined, "H", "0.98", "0.98"])
    })

    it("shape a category of the watchlist", async () => {
      const [registered, pro, enterprise] = await byTier((as) => as.read("svc://enterprise-cpe/backup"))
      expect(added(pro, registered)).toEqual(["kev_count", "ransomware_count"])
      expect(added(enterprise.products[0], pro.products[0])).toEqual(["risk_weight"])
      expect([pro.cve_ids, enterprise.cve_ids]).toEqual([undefined, ["CVE-2023-0005"]])
    })

    it("all see threat actors", async () => {
      const lists = await byTier((as) => as.json("get_threat_actors_by_cve", cve))
      expect(lists.map(({ total }) => total)).toEqual([2, 2, 2, 2])
      expect((await world.as.mcp.read("svc://threat-actors")).total).toBeGreaterThan(0)
    })

    it.each([
      ["explain_score_components", cve],
      ["calculate_custom_service_score", { cvss: 5 }],
    ])("below enterprise are refused %s, before its input is read", async (name, given) => {
      const replies = await byTier((as) => as.call(name, given))
      expect(replies.map(({ body }) => body.error?.code)).toEqual([-32001, -32001, undefined, undefined])
      expect((await world.as.api_power.call(name, {})).body.error.message).toContain("requires Enterprise tier")
      expect(replies.slice(2).map(({ body }) => "weights" in body.result.content[1].json)).toEqual([false, true])
    })

    it("below pro are refused CRA evidence", async () => {
      const replies = await byTier((as) => as.call("get_cra_evidence", { purls: ["pkg:npm/exploited@1.0.0", "x"] }))
      expect(replies.map(({ body }) => body.error?.code)).toEqual([-32001, undefined, undefined, undefined])
      const { text } = replies[1].body.result.content[0]
      expect(text).toContain("- x: **unresolved**, so not known to be safe")
      expect(text).toContain("actively exploited 1. Move to 2.0.0.")
    })
  })

  describe("tools", () => {
    it("give what REST gives the same key, but for ATT&CK techniques", async () => {
      const rest = (path) => world.app.succeed("GET", `/api/v1/${path}`, { as: world.keys.api_power })
      const { attack_techniques, ...detail } = await rest("cves/CVE-2024-0001")
      const { service_score, ...intelligence } = await world.as.api_power.json("get_cve_intelligence", cve)
      expect(intelligence).toEqual(detail)
      expect(await rest("glacis/score/CVE-2024-0001")).toMatchObject(service_score)
      expect(await world.as.api_power.json("get_high_profile_cves")).toEqual(await rest("glacis/high-profile"))
      expect(await world.as.api_power.json("search_cves")).toEqual(await rest("cves"))
    })

    it("leave out the rationale when asked to", async () => {
      const score = await world.as.api_power.json("get_service_score", { ...cve, include_rationale: false })
      expect(added(await world.as.api_power.json("get_service_score", cve), score)).toEqual(["hp_rationale"])
    })

    it("calculate a score from the given inputs alone, which must hold a CVSS score", async () => {
      const given = { cvss: 10, in_kev: true, vendor: "Veeam", product: "Backup" }
      expect(await world.as.api_unlimited.json("calculate_custom_service_score", given)).toMatchObject({
        ps_hp_score: 47.2,
        enterprise_category: "backup",
        absent_inputs: ["epss", "exploit", "ransomware", "github", "bugbounty"],
      })
      for (const faulty of [{ epss: 0.5 }, { cvss: 11 }, { cvss: 5, exploit_status: "rumoured" }]) {
        expect((await world.as.api_unlimited.call("calculate_custom_service_score", faulty)).body.error.code).toBe(
          -32602,
        )
      }
    })

    it("name the evidence of each component, and what no feed supplies", async () => {
      expect((await world.as.api_unlimited.json("explain_score_components", cve)).component_evidence).toMatchObject({
        cvss: "CVSS base score of 9.8",
        kev: "Listed in CISA KEV",
        bugbounty: "Unknown: no feed supplies it",
      })
    })

    it.each([
      ["enable_extended_fields", [...firewallTools, "get_cra_evidence"]],
      ["enable_frontier_model_cve_intel", ["get_ai_attributed_cves"]],
      [
        "enable_intel_query_surface",
        ["intel_get", "intel_search", "intel_vocabularies", "intel_research_start", "intel_research_status"],
      ],
      ["enable_intel_research_triggers", ["intel_research_start", "intel_research_status"]],
      ["enable_cra_intel_surface", ["get_cra_evidence"]],
      ["enable_supply_chain_firewall", ["check_packages", "suggest_version"]],
      ["enable_firewall_exception_requests", ["request_exception"]],
    ])("behind %s are neither listed nor found while it is off", async (flag, hidden) => {
      const all = await world.as.api_unlimited.toolNames()
      await world.withFlagOff(flag, async () => {
        const left = await world.as.api_unlimited.toolNames()
        expect(all.filter((name) => !left.includes(name))).toEqual(hidden)
        for (const name of hidden) {
          expect((await world.as.api_unlimited.call(name)).body.error).toMatchObject({ code: -32601 })
        }
      })
    })
  })

  describe("check_packages", () => {
    it("gives the verdict, the reason and the version to move to, and never calls the unchecked safe", async () => {
      const packages = [evil, { ...evil, name: "risky" }, { ecosystem: "cran", name: "plug", version: "1.0.0" }]
      const lines = (await world.as.mcp.text("check_packages", { packages }))
        .split("\n")
        .filter((line) => line[0] === "-")
      expect(lines).toEqual([
        expect.stringMatching(/^- evil 1.0.1 \(npm\): \*\*Blocked: do not install\*\*\. Reason: .*MAL-2025-1/),
        expect.stringMatching(/Allowed with a warning.*Move to 1\.5\.0\.$/),
        expect.stringContaining("**Not checked**, so not known to be safe"),
      ])
    })

    it("goes by the rules of the key's own tenant", async () => {
      const { app, acme, as, privileged } = world
      const body = { name: "No pads", action: "block", conditions: { name_patterns: ["*-pad"] } }
      await app.succeed("POST", "/api/v1/firewall/rules", {
        as: (await acme.user({ role: "tenant_admin" })).session,
        body,
      })
      const given = { packages: [{ ...evil, name: "left-pad" }] }
      const callers = [as.mcp, as.internal, await privileged({ org_id: app.orgId })]
      const verdicts = await Promise.all(callers.map((caller) => caller.json("check_packages", given)))
      expect(verdicts.map(({ results }) => results[0].action)).toEqual(["block", "block", "allow"])
      expect((await (await privileged({ org_id: null })).call("check_packages", given)).body.error).toMatchObject({
        code: -32001,
        message: expect.stringContaining("no organisation"),
      })
    })
  })
}

import { describe, expect, it } from "vitest"
import { firewallCalls } from "../../support/firewall.ts"
import { app, bodyOf, callerOf, company, npmEntry, statusOf } from "./world.ts"

const explain = (caller, name, version, whose) =>
  caller.get(`explain?${new URLSearchParams({ ecosystem: "npm", name, version, ...whose })}`)

const outcomes = ({ cascade }) => cascade.map(({ scope, entries }) => [scope, ...entries.map(({ outcome }) => outcome)])

describe("an explanation", () => {
  it("says what became of each entry in a user's and a device's cascade, and leaves no trace", async () => {
    const { admin, person, team } = await company()
    const member = await person({ teams: { [team]: "member" } })
    const { device_id } = await firewallCalls(app).enroll(await member.key("firewall"), { team_id: team })
    const entries = [
      npmEntry("exploited", "1.0.0", { scope: "user", scope_ref: member.id }),
      npmEntry("exploited", "1.0.0", { scope: "user", scope_ref: admin.id }),
      npmEntry("exploited", null, { scope: "team", scope_ref: team, verdict: "block" }),
      npmEntry("exploited", "1.2.0"),
      npmEntry("exploited", null, { expires_at: "2020-01-01" }),
    ]
    expect((await bodyOf(admin.post("allowlist/import", { entries }))).imported).toBe(5)

    const own = await bodyOf(explain(member, "exploited", "1.0.0"))
    const inOrg = ["org", "other_release", "expired"]
    expect([own.action, outcomes(own)]).toEqual(["allow", [["user", "decides"], ["team", "outranked"], inOrg]])
    expect(await bodyOf(explain(admin, "exploited", "1.0.0", { user_id: member.id }))).toEqual(own)
    const device = await bodyOf(explain(admin, "exploited", "1.0.0", { device_id }))
    expect([device.action, outcomes(device)]).toEqual(["block", [["endpoint"], ["team", "decides"], inOrg]])

    expect(await statusOf(explain(member, "exploited", "1.0.0", { user_id: admin.id }))).toBe(403)
    expect(await statusOf(explain(admin, "exploited", "1.0.0", { user_id: member.id, device_id }))).toBe(400)
    expect([(await bodyOf(admin.get("audit"))).total, (await bodyOf(admin.get("approvals"))).total]).toEqual([0, 0])
  })

  it("names the deciding rule, the others that match, and those that lacked a fact", async () => {
    const { admin } = await company()
    await admin.post("rules", { name: "No scripts", action: "block", conditions: { has_install_script: true } })
    const { rules } = await bodyOf(explain(admin, "exploited", "1.0.0"))
    expect(
      Object.fromEntries(rules.map((rule) => [rule.name, [rule.outcome, ...rule.unknown_conditions]])),
    ).toMatchObject({
      "Block malware": ["no_match"],
      "Hold actively exploited": ["decides"],
      "No scripts": ["skipped", "has_install_script"],
      "Warn at CVSS 7 or above": ["matches"],
    })
  })

  it("shows that an older allow does not admit malware", async () => {
    const { admin } = await company()
    await admin.post("allowlist", npmEntry("hijacked-later", null))
    const body = { purl: "pkg:npm/hijacked-later@2.0.0", verdict: "MALICIOUS", reason: "seen" }
    await app.succeed("POST", "/api/v1/admin/malware/decisions", { as: app.admin, body })
    const explained = await bodyOf(explain(admin, "hijacked-later", "2.0.0"))
    expect(explained).toMatchObject({ action: "block", malware_verdict: "MALICIOUS" })
    expect(outcomes(explained)).toEqual([["user"], ["org", "void_for_malware"]])
  })
})

it("lets each search the directory only for those whom they administer", async () => {
  const { admin, person, team, org } = await company()
  const lead = await person({ teams: { [team]: "team_admin" } })
  const member = await person({ teams: { [team]: "member" }, email: "Found_100%@corp.example".toLowerCase() })
  const found = async (caller, query) =>
    (await bodyOf(caller.get(`directory?${query}`))).items.map(({ id }) => id).sort()
  expect(await found(member, "kind=user")).toEqual([member.id])
  expect(await found(lead, "kind=user")).toEqual([lead.id, member.id].sort())
  expect(await found(admin, "kind=user")).toEqual([admin.id, lead.id, member.id].sort())
  expect(await found(admin, "kind=user&q=%25")).toEqual([member.id])
  expect(await found(callerOf(app.admin), `kind=user&q=FOUND_&org_id=${org.id}`)).toEqual([member.id])
  expect(await found(callerOf(app.admin), "kind=organization")).toContain(app.orgId)
})

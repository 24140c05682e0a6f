import { randomUUID } from "node:crypto"
import { describe, expect, it } from "vitest"
import { bodyOf, company, statusOf } from "./world.ts"

const asking = (package_name, package_version, rest) => ({
  package_name,
  package_version,
  ecosystem: "npm",
  scope: "user",
  reason: "The build needs it",
  ...rest,
})

const staffed = async () => {
  const base = await company()
  const { person, team } = base
  const [lead, dev] = [await person({ teams: { [team]: "team_admin" } }), await person({ teams: { [team]: "member" } })]
  const ask = async (who, ...request) => (await bodyOf(who.post("exceptions", asking(...request)))).id
  return { ...base, lead, dev, outsider: await person(), ask }
}

const days = (from, to) => Math.round((Date.parse(to) - Date.parse(from)) / 86_400_000)

describe("exception requests", () => {
  it("derive their scope from the requester", async () => {
    const { dev, outsider, team, org, person } = await staffed()
    const raise = (who, rest) => who.post("exceptions", asking("a", "1.0.0", rest))
    expect(await bodyOf(raise(dev, { scope_ref: outsider.id }))).toMatchObject({
      status: "pending",
      scope_ref: dev.id,
      tenant_id: org.id,
      requested_expiry_days: 90,
      user_email: dev.email,
    })
    expect((await bodyOf(raise(dev, { scope: "team" }))).scope_ref).toBe(team)
    expect((await bodyOf(raise(dev, { scope: "org", scope_ref: team }))).scope_ref).toBe(null)
    const onTwoTeams = await person({ teams: { [team]: "member", [await org.team()]: "member" } })
    const refusals = [
      [outsider, { scope: "team", scope_ref: team }, 403],
      [dev, { scope: "endpoint" }, 403],
      [await person({ tier: "free" }), {}, 403],
      [onTwoTeams, { scope: "team" }, 400],
      [outsider, { reason: " " }, 400],
      [outsider, { reason: "x".repeat(2001) }, 422],
      [outsider, { scope: "org", ecosystem: "NPM" }, 409],
    ]
    for (const [who, rest, status] of refusals) expect(await statusOf(raise(who, rest))).toBe(status)
  })

  it("are 404 outside a caller's sight, and 403 in sight but beyond their authority", async () => {
    const { admin, lead, dev, outsider, ask } = await staffed()
    const [own, forOrg, leads] = [
      await ask(dev, "a"),
      await ask(dev, "b", null, { scope: "org" }),
      await ask(lead, "c"),
    ]
    const outsiders = await ask(outsider, "d")
    const listed = async (who, query = "") => (await bodyOf(who.get(`exceptions?${query}`))).items.map(({ id }) => id)
    expect(await listed(dev, `user_id=${outsider.id}`)).toEqual([forOrg, own])
    expect(await listed(lead)).toEqual([leads, forOrg, own])
    expect(await listed(admin, `user_id=${outsider.id}`)).toEqual([outsiders])
    expect(await listed(admin, "scope=org&status=pending&package_name=b")).toEqual([forOrg])

    const unknown = await lead.get(`exceptions/${randomUUID()}`)
    expect(await lead.get(`exceptions/${outsiders}`)).toMatchObject({ status: 404, text: unknown.text })
    const platform = await (await company()).person({ role: "platform_admin" })
    const attempts = [
      [outsider, own, 404],
      [lead, outsiders, 404],
      [dev, own, 403],
      [lead, forOrg, 403],
      [lead, leads, 403],
      [lead, own, 200],
      [admin, own, 409],
      [platform, forOrg, 200],
    ]
    for (const [who, id, status] of attempts) expect(await statusOf(who.post(`exceptions/${id}/approve`))).toBe(status)
    expect((await bodyOf(admin.get("allowlist"))).total).toBe(2)
  })

  it("write an allow at their scope, for as long as was asked or granted", async () => {
    const { admin, dev, outsider, ask } = await staffed()
    const approve = (id, body) => bodyOf(admin.post(`exceptions/${id}/approve`, body))
    const approved = await approve(await ask(dev, "exploited", "1.0.0"))
    await approve(await ask(dev, "b", null, { requested_expiry_days: 5 }), { expires_days: 0 })
    const [permanent, first] = (await bodyOf(admin.get("allowlist"))).items
    expect(approved).toMatchObject({ status: "approved", decided_by: admin.id, entry_id: first.entry_id })
    expect([days(first.created_at, first.expires_at), permanent.expires_at]).toEqual([90, null])
    expect(await dev.actions("npm exploited 1.0.0")).toEqual(["allow"])
    expect(await outsider.actions("npm exploited 1.0.0")).toEqual(["require_approval"])
  })

  it("stay pending when the gate refuses, and can be raised again after a rejection", async () => {
    const { admin, dev, ask } = await staffed()
    const ack = { malicious_override_ack: true }
    const approve = (id, body) => statusOf(admin.post(`exceptions/${id}/approve`, body))
    const [exact, wildcard] = [await ask(dev, "evil", "1.0.1"), await ask(dev, "evil", "*")]
    expect(await approve(await ask(dev, "a", "1.0.0", { ecosystem: null }))).toBe(400)
    expect([await approve(wildcard, ack), await approve(exact), await approve(exact, ack)]).toEqual([400, 409, 200])
    const reject = (decision_reason) => statusOf(admin.post(`exceptions/${wildcard}/reject`, { decision_reason }))
    expect([await reject(" "), await reject("Name a version"), await reject("Again")]).toEqual([400, 200, 409])
    expect(await statusOf(dev.post("exceptions", asking("evil", "*")))).toBe(200)
  })

  it("are previewed and decided in bulk, each by itself", async () => {
    const { lead, admin, dev, outsider, ask } = await staffed()
    const [plain, nameOnly] = [await ask(dev, "a", null, { scope: "team" }), await ask(dev, "evil", "1.0.0")]
    const [exact, wildcard] = [await ask(dev, "evil", "1.0.1"), await ask(dev, "evil")]
    const beyond = [await ask(dev, "b", null, { scope: "org" }), await ask(outsider, "c"), "no-id"]
    const exception_ids = [plain, plain, nameOnly, exact, wildcard, ...beyond]
    expect(await bodyOf(lead.post("exceptions/bulk-preview", { exception_ids, action: "approve" }))).toEqual({
      total: 7,
      by_scope: { user: 3, team: 1, org: 1 },
      org_scope_count: 1,
      malicious_flagged: 1,
      malicious_refused: 1,
      unauthorized: 3,
      decidable: 3,
      forecasts: expect.arrayContaining([expect.objectContaining({ id: exact, flagged: true })]),
    })
    const partitions = async (path, body) =>
      Object.entries(await bodyOf(lead.post(path, body))).map(([name, items]) => [name, ...items.map(({ id }) => id)])
    expect(await partitions("exceptions/bulk-approve", { exception_ids })).toEqual([
      ["approved", plain, nameOnly],
      ["flagged", exact],
      ["refused", wildcard],
      ["failed", ...beyond],
    ])
    expect((await bodyOf(admin.get("audit?action_taken=allowlist.malicious_indeterminate_pass"))).total).toBe(1)
    expect(
      await partitions("exceptions/bulk-reject", { exception_ids: [plain, exact], decision_reason: "No" }),
    ).toEqual([["rejected", exact], ["flagged"], ["refused"], ["failed", plain]])
    const bulk = (who, ids) => statusOf(who.post("exceptions/bulk-approve", { exception_ids: ids }))
    expect([await bulk(lead, []), await bulk(lead, Array(201).fill(plain)), await bulk(dev, [plain])]).toEqual([
      400, 400, 403,
    ])
  })
})

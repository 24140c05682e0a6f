import { migrations } from "@glacis/adapters-sql/migrations/index"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { describe, expect, it } from "vitest"
import { app, bodyOf, callerOf, company, npmEntry, statusOf } from "./world.ts"

const staffed = async (tier) => {
  const base = await company(tier)
  const { person, team, admin } = base
  const [lead, dev] = [await person({ teams: { [team]: "team_admin" } }), await person({ teams: { [team]: "member" } })]
  const ask = async (package_name, package_version, rest) => {
    const request = { package_name, package_version, ecosystem: "npm", reason: "Needed", ...rest }
    return (await bodyOf(dev.post("exceptions", request))).id
  }
  const hold = async (version, who = dev) => {
    const packages = [{ ecosystem: "npm", name: "exploited", version }]
    return (await bodyOf(who.post("evaluate", { packages }))).approval_ids[0]
  }
  const outlookOf = async (queue, id, who = admin) =>
    (await bodyOf(who.get(`${queue}?with_outlook=true`))).items.find((item) => item.id === id).outlook
  return { ...base, lead, dev, ask, hold, outlookOf }
}

const refusal = (words) => ({ status: 400, body: { detail: expect.stringContaining(words) } })

describe("a decision", () => {
  it("is in both logs, singly or in bulk, under names that outlive their users", async () => {
    const { admin, lead, dev, ask, hold } = await staffed()
    const why = { decision_reason: "Because" }
    const approved = await ask("a", "1.0.0")
    await lead.post(`exceptions/${approved}/approve`, why)
    await lead.post("exceptions/bulk-reject", { exception_ids: [await ask("b", "1.0.0")], ...why })
    await lead.post("approvals/bulk-approve", { approval_ids: [await hold("1.0.0")], ...why })
    await lead.post(`approvals/${await hold("1.0.1")}/reject`, why)
    await lead.post(`exceptions/${approved}/revoke`, why)
    await lead.post(`exceptions/${approved}/approve`, why)
    for (const { id } of [lead, dev]) await app.succeed("DELETE", `/api/v1/admin/users/${id}`, { as: admin.session })

    const terms = { asked_by: dev.email, for: dev.email, scope: "user", reason: "Because" }
    const audit = (await bodyOf(admin.get(`audit?user_id=${lead.id}`))).items.reverse()
    expect(audit).toMatchObject(
      [
        ["exception.approved", "a"],
        ["exception.rejected", "b"],
        ["approval.approved", "exploited"],
        ["approval.rejected", "exploited"],
        ["exception.revoked", "a"],
      ].map(([action_taken, package_name]) => ({ action_taken, package_name, decision: { by: lead.email, ...terms } })),
    )
    const log = await app.succeed("GET", "/api/v1/admin/audit-log", { as: admin.session })
    expect(log.items.filter(({ actor }) => actor === lead.email).reverse()).toMatchObject(
      ["exception.approve", "exception.reject", "approval.approve", "approval.reject", "exception.revoke"].map(
        (action) => ({ action, detail: terms }),
      ),
    )
    const namesFor = async (who) => (await bodyOf(who.get(`names?ids=${lead.id}`))).items
    expect([await namesFor(admin), await namesFor((await company()).admin)]).toMatchObject([[{ name: lead.email }], []])
  })

  it("is refused where a floor or a block of the same scope would outrank it", async () => {
    const { admin, dev, team, ask, outlookOf } = await staffed()
    const block = { verdict: "block" }
    await admin.post("allowlist", npmEntry("floored", null, { ...block, overridable: false }))
    await admin.post("allowlist", npmEntry("tied", "1.0.0", { ...block, scope: "team", scope_ref: team }))
    const futile = [await ask("floored", "1.0.0"), await ask("floored"), await ask("tied", "1.0.0", { scope: "team" })]
    for (const id of futile) {
      expect(await admin.post(`exceptions/${id}/approve`)).toMatchObject(refusal("It would stay blocked. The "))
    }
    const narrower = await ask("tied", "1.0.0")
    const exception_ids = [...futile, narrower]
    const preview = await bodyOf(admin.post("exceptions/bulk-preview", { exception_ids, action: "approve" }))
    expect(preview.decidable).toBe(1)
    expect(preview.forecasts.filter(({ obstacle }) => obstacle === null)).toMatchObject([
      { id: narrower, before: { action: "block" }, after: { action: "allow" } },
    ])
    expect(await outlookOf("exceptions", futile[0], dev)).toMatchObject({
      obstacle: expect.stringContaining("as a floor"),
      may_decide: false,
    })
    const { approved, refused } = await bodyOf(admin.post("exceptions/bulk-approve", { exception_ids }))
    expect([approved, refused].map((items) => items.map(({ id }) => id))).toEqual([[narrower], futile])
    expect(await dev.actions("npm tied 1.0.0")).toEqual(["allow"])
  })

  it("on an old hold lifts no block that was added since", async () => {
    const { admin, dev, hold } = await staffed()
    const [first, second] = [await hold("1.0.0"), await hold("1.0.1")]
    await admin.post("allowlist", npmEntry("exploited", "1.0.0", { verdict: "block" }))
    expect(await admin.post(`approvals/${first}/approve`)).toMatchObject(refusal("The org allowlist blocks"))
    await admin.post("rules", { name: "Banned", action: "block", conditions: { name_patterns: ["exploited"] } })
    expect(await admin.post(`approvals/${second}/approve`)).toMatchObject(refusal('The rule "Banned" blocks it'))
    expect(await dev.actions("npm exploited 1.0.0", "npm exploited 1.0.1")).toEqual(["block", "block"])
  })

  it("can be revoked on a tier that cannot delete its allow", async () => {
    const { admin, lead, dev, ask } = await staffed("pro")
    const id = await ask("evil", "1.0.1")
    const revoke = (who, body) => who.post(`exceptions/${id}/revoke`, body)
    expect(await statusOf(revoke(admin))).toBe(409)
    const { entry_id } = await bodyOf(admin.post(`exceptions/${id}/approve`, { malicious_override_ack: true }))
    expect(await dev.actions("npm evil 1.0.1")).toEqual(["allow"])
    expect([await statusOf(admin.delete(`allowlist/${entry_id}`)), await statusOf(revoke(dev))]).toEqual([403, 403])
    expect(await bodyOf(revoke(lead, { decision_reason: "Oops" }))).toMatchObject({
      revoked_by: lead.id,
      revocation_reason: "Oops",
    })
    expect(await dev.actions("npm evil 1.0.1")).toEqual(["block"])
    expect(await statusOf(revoke(admin))).toBe(409)
  })

  it("is revoked only by one who could have granted it, and takes no other entry with it", async () => {
    const { admin, lead, dev, hold, outlookOf } = await staffed()
    const [widened, settled] = [await hold("1.0.0"), await hold("1.0.1")]
    await admin.post(`approvals/${widened}/approve`, { scope: "org" })
    await admin.post("allowlist", npmEntry("exploited", "1.0.1", { overridable: false }))
    expect(await statusOf(lead.post(`approvals/${widened}/revoke`))).toBe(403)
    expect(await admin.post(`approvals/${settled}/revoke`)).toMatchObject(refusal("It wrote no allow"))
    expect([await outlookOf("approvals", widened), await outlookOf("approvals", settled)]).toMatchObject([
      { may_revoke: true },
      { may_revoke: false },
    ])
    expect(await statusOf(admin.post(`approvals/${widened}/revoke`))).toBe(200)
    expect(await dev.actions("npm exploited 1.0.0", "npm exploited 1.0.1")).toEqual(["require_approval", "allow"])
  })

  it("reaches the user or device that it was asked for, and belongs to their team's admin", async () => {
    const { admin, lead, dev, person, team, ask } = await staffed()
    const [other, client] = [await person(), callerOf(await dev.key("firewall"))]
    const device = await bodyOf(client.post("agent/enroll", { hostname: "ci", platform: "linux", team_id: team }))
    const askFor = (on_behalf_of) => ask("exploited", "1.0.0", { on_behalf_of })
    const [forOther, forDevice, forLead] = [
      await askFor(other.email),
      await askFor(device.device_id),
      await askFor(lead.id),
    ]
    const approve = (who, id) => statusOf(who.post(`exceptions/${id}/approve`))
    expect([await approve(lead, forOther), await approve(lead, forLead), await approve(lead, forDevice)]).toEqual([
      404, 403, 200,
    ])
    expect((await bodyOf(other.get("exceptions"))).items).toMatchObject([{ id: forOther }])
    expect((await bodyOf(lead.get("exceptions"))).items).toMatchObject([{ id: forLead }, { id: forDevice }])
    await approve(admin, forOther)
    const packages = [{ ecosystem: "npm", name: "exploited", version: "1.0.0" }]
    const { results } = await bodyOf(callerOf(device.api_key).post("agent/evaluate", { packages }))
    expect([results[0].action, ...(await other.actions("npm exploited 1.0.0"))]).toEqual(["allow", "allow"])
    expect(await dev.actions("npm exploited 1.0.0")).toEqual(["require_approval"])
    expect(await askFor((await company()).admin.id)).toBeUndefined()
  })
})

it("gives decisions from before the upgrade their entries, and removed users their names", async () => {
  const statementsOf = (names) =>
    migrations.filter(({ name }) => names.test(name)).flatMap(({ statements }) => statements)
  const [org, user, first, second] = [1, 2, 3, 4].map((n) => `'00000000-0000-4000-8000-00000000000${n}'`)
  const approval = (entry, reason) => `INSERT INTO approval VALUES (gen_random_uuid(), ${org}, ${user}, NULL, 'key',
    'npm', 'a', '1.0.0', ${org}, 'Held', 'approved', now(), now(), ${user}, now(), '${reason}', ${entry})`
  const upgrade = [
    "CREATE SCHEMA released",
    "SET LOCAL search_path = released",
    ...statementsOf(/^00(0[235789]|11)/),
    `INSERT INTO organization (id, name, tier) VALUES (${org}, 'acme', 'pro')`,
    `INSERT INTO admin_log (org_id, actor, address, action, target, detail)
      VALUES (${org}, 'operator', 'local', 'user.remove', ${user}, '{"email": "gone@corp.example"}')`,
    `INSERT INTO allowlist_entry (entry_id, org_id, target_kind, ecosystem, package_name, scope, verdict, overridable, created_by)
      SELECT id::uuid, ${org}, 'package', 'npm', 'a', 'org', 'allow', true, ${user} FROM unnest(ARRAY[${first}, ${second}, ${org}]) id`,
    `INSERT INTO exception_request (org_id, user_id, package_name, subject, target_kind, scope, reason,
      requested_expiry_days, status, created_at, entry_id)
      VALUES (${org}, ${user}, 'a', 'a', 'package', 'org', 'Needed', 90, 'approved', now(), ${first})`,
    approval(second, "Fine"),
    approval(org, "An allowlist entry allows this release"),
    ...statementsOf(/-(decisions|acceptance)$/),
  ]
  const upgraded = SqlClient.SqlClient.use((sql) =>
    Effect.gen(function* () {
      for (const statement of upgrade) yield* sql.unsafe(statement).unprepared
      const entries = yield* sql.unsafe(
        "SELECT origin ->> 'kind' AS kind, reason FROM allowlist_entry ORDER BY entry_id",
      )
      const names = yield* sql.unsafe("SELECT name FROM former_name")
      yield* sql.unsafe("DROP SCHEMA released CASCADE")
      return [...entries, ...names]
    }).pipe(sql.withTransaction),
  )
  expect(await app.run(upgraded)).toEqual([
    { kind: null, reason: null },
    { kind: "exception", reason: "Needed" },
    { kind: "approval", reason: "Fine" },
    { name: "gone@corp.example" },
  ])
})

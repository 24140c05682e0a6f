import { randomUUID } from "node:crypto"
import { ApprovalQueue } from "@glacis/domain/firewall/approvals/approval-queue"
import { Effect } from "effect"
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { firewallCalls, packagesOf, race } from "../support/firewall.ts"
import { standardFeeds } from "../support/records.ts"

let app, call, ok, enroll, acme, web, boss, lead, dev, outsider

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
  ;({ call, ok, enroll } = firewallCalls(app))
  acme = await tenant(app)
  web = await acme.team()
  boss = await acme.user({ role: "tenant_admin" })
  lead = await acme.user({ teams: { [web]: "team_admin" } })
  dev = await acme.user({ teams: { [web]: "member" } })
  outsider = await acme.user()
})
afterAll(() => app.stop())

const held = (version) => packagesOf(`npm exploited ${version}`)
const raise = async (user, version) => (await ok("POST evaluate", user.session, held(version))).approval_ids[0]
const actionFor = async (user, version) => (await ok("POST evaluate", user.session, held(version))).results[0].action
const statusOf = async (...args) => (await call(...args)).status

it("raises one approval for 50 racing calls, under any spelling, and one for each user", async () => {
  const body = packagesOf("npm exploited 1.0.0", "npm risky 1.0.0", "NPM exploited 1.0.0")
  const replies = await Promise.all(Array.from({ length: 50 }, () => ok("POST evaluate", dev.session, body)))
  const [id] = replies[0].approval_ids
  expect(replies.map(({ approval_ids }) => approval_ids)).toEqual(Array(50).fill([id]))
  expect(await raise(outsider, "1.0.0")).not.toBe(id)

  const seenBy = async ({ session }) => (await ok("GET approvals?status=pending", session)).items
  expect(await seenBy(dev)).toMatchObject([{ id, package_name: "exploited", user_id: dev.id, team_ids: [web] }])
  expect([await seenBy(lead), await seenBy(boss)].map(({ length }) => length)).toEqual([1, 2])
})

it("is decided once by 50 racing calls, and writes an allow only if approved", async () => {
  const id = await raise(dev, "1.0.1")
  const verb = (index) => (index % 2 === 0 ? "approve" : "reject")
  expect(await race(50, (index) => call(`POST approvals/${id}/${verb(index)}`, boss.session))).toEqual({
    200: 1,
    409: 49,
  })
  const [{ status }] = await app.sql("SELECT status FROM approval WHERE id = $1", id)
  const entries = await app.sql("SELECT 1 FROM allowlist_entry WHERE version = '1.0.1'")
  expect(entries).toHaveLength(status === "approved" ? 1 : 0)
})

it("allows that version for that user alone", async () => {
  const approved = await ok(`POST approvals/${await raise(dev, "1.1.0")}/approve`, lead.session)
  expect(approved).toMatchObject({ status: "approved", decided_by: lead.id, entry_id: expect.any(String) })
  expect([await actionFor(dev, "1.1.0"), await actionFor(dev, "1.1.1"), await actionFor(lead, "1.1.0")]).toEqual([
    "allow",
    "require_approval",
    "require_approval",
  ])
})

it("follows the table of authority, and widens a grant only within it", async () => {
  const approve = (id, user, body) => statusOf(`POST approvals/${id}/approve`, user.session, body)
  const id = await raise(dev, "1.2.0")
  expect({
    own: await approve(id, dev),
    stranger: await approve(id, outsider),
    unknown: await approve(randomUUID(), boss),
    leadsOwn: await approve(await raise(lead, "1.2.9"), lead),
    tooWide: await approve(id, lead, { scope: "org" }),
    outsideCascade: await approve(id, boss, { scope: "endpoint" }),
    otherTeam: await approve(id, boss, { scope: "team", team_id: await acme.team() }),
    team: await approve(id, lead, { scope: "team" }),
  }).toEqual({
    own: 403,
    stranger: 404,
    unknown: 404,
    leadsOwn: 403,
    tooWide: 403,
    outsideCascade: 400,
    otherTeam: 400,
    team: 200,
  })
  expect([await actionFor(lead, "1.2.0"), await actionFor(outsider, "1.2.0")]).toEqual(["allow", "require_approval"])
})

it("keeps a rejected release held, and lets it be asked for again", async () => {
  const id = await raise(dev, "1.3.0")
  expect(await ok(`POST approvals/${id}/reject`, lead.session, { decision_reason: "Use 2.0.0" })).toMatchObject({
    status: "rejected",
    decision_reason: "Use 2.0.0",
    entry_id: null,
  })
  const again = await ok("POST evaluate", dev.session, held("1.3.0"))
  expect(again).toMatchObject({ results: [{ action: "require_approval" }], approval_ids: [expect.any(String)] })
  expect(again.approval_ids).not.toContain(id)
})

it("expires after 30 days, also for a process that remembers it as pending", async () => {
  const id = await raise(dev, "1.4.0")
  const approval = (await ok("GET approvals", dev.session)).items.find((item) => item.id === id)
  expect((Date.parse(approval.expires_at) - Date.parse(approval.created_at)) / 86_400_000).toBeCloseTo(30)

  const draft = { ...approval, package_version: "1.4.1" }
  const raiseUntil = (at) => app.run(ApprovalQueue.use((queue) => queue.raise([draft], at, () => Effect.void)))
  const [{ id: lapsed }] = await raiseUntil(Date.now() - 1)
  expect(await statusOf(`POST approvals/${lapsed}/approve`, boss.session)).toBe(409)
  expect((await ok("GET approvals?status=expired", dev.session)).items.map((item) => item.id)).toContain(lapsed)
  expect([lapsed, undefined]).not.toContain(await raise(dev, "1.4.1"))
})

it("repeats a pending approval without touching its row", async () => {
  const id = await raise(dev, "1.5.0")
  const rowVersion = () => app.sql("SELECT xmin::text FROM approval WHERE id = $1", id)
  const before = await rowVersion()
  expect(await raise(dev, "1.5.0")).toBe(id)
  expect(await rowVersion()).toEqual(before)
})

it("passes the malicious gate, and stays pending when that refuses", async () => {
  const lax = await tenant(app)
  const admin = await lax.user({ role: "tenant_admin" })
  await app.change("policy", "UPDATE firewall_rule SET action = 'require_approval' WHERE org_id = $1", lax.id)
  const { approval_ids } = await ok("POST evaluate", admin.session, packagesOf("npm evil 1.0.1", "npm evil *"))
  const [exact, everyVersion] = approval_ids.map((id) => `POST approvals/${id}/approve`)
  expect(await call(exact, admin.session)).toMatchObject({ status: 409, body: { linkage: { status: "exact" } } })
  expect(await statusOf(everyVersion, admin.session, { malicious_override_ack: true })).toBe(400)
  expect(await statusOf(exact, admin.session, { malicious_override_ack: true })).toBe(200)
})

it("grants a device's approval to the device", async () => {
  const { api_key, device_id } = await enroll(await dev.key("firewall"), { team_id: web })
  const onDevice = () => ok("POST agent/evaluate", api_key, held("1.6.0"))
  const [id] = (await onDevice()).approval_ids
  expect(await ok(`POST approvals/${id}/approve`, lead.session)).toMatchObject({ device_id })
  expect([(await onDevice()).results[0].action, await actionFor(dev, "1.6.0")]).toEqual(["allow", "require_approval"])
})

describe("an entry that lets a held release through", () => {
  const release = { ecosystem: "npm", package_name: "exploited" }
  const allow = { ...release, scope: "org", verdict: "allow" }
  let admin, requester, other

  beforeEach(async () => {
    const org = await tenant(app)
    ;[admin, requester, other] = [await org.user({ role: "tenant_admin" }), await org.user(), await org.user()]
  })
  const pending = async () => (await ok("GET approvals?status=pending", admin.session)).items.map(({ id }) => id).sort()
  const exception = async () =>
    (await ok("POST exceptions", requester.session, { ...release, package_version: "1.0.0", reason: "Needed" })).id

  it("approves its approval, and none of another user or version", async () => {
    const [id, ...rest] = [
      await raise(requester, "1.0.0"),
      await raise(requester, "1.0.1"),
      await raise(other, "1.0.0"),
    ]
    const { entry_id } = await ok(`POST exceptions/${await exception()}/approve`, admin.session, {})
    expect((await ok("GET approvals?status=approved", admin.session)).items).toMatchObject([
      { id, entry_id, decided_by: admin.id },
    ])
    expect(await pending()).toEqual(rest.sort())
  })

  it.each([
    ["allowlist", () => allow],
    ["allowlist/import", () => ({ entries: [{ ...allow, version: "1.0.0" }] })],
    ["exceptions/bulk-approve", async () => ({ exception_ids: [await exception()] })],
  ])("does so when it comes from %s", async (route, body) => {
    await raise(requester, "1.0.0")
    await ok(`POST ${route}`, admin.session, await body())
    expect(await pending()).toEqual([])
  })

  it("does so when it comes from another user's approval for all", async () => {
    await raise(requester, "1.0.0")
    await ok(`POST approvals/${await raise(other, "1.0.0")}/approve`, admin.session, { scope: "org" })
    expect(await pending()).toEqual([])
  })

  it("leaves the approval pending when a block outranks it", async () => {
    const id = await raise(requester, "1.0.0")
    await ok("POST allowlist", admin.session, { ...allow, version: "1.0.0", verdict: "block" })
    await ok("POST allowlist", admin.session, allow)
    expect(await pending()).toEqual([id])
  })
})

it("raises nothing without approval access or its flag, and the hold stands", async () => {
  const pro = await (await tenant(app, { tier: "pro" })).user()
  const unraised = { results: [{ action: "require_approval" }], approval_ids: [] }
  expect(await ok("POST evaluate", pro.session, held("1.7.0"))).toMatchObject(unraised)
  expect((await ok("POST evaluate", pro.session, held("1.7.0"))).next_step).toMatch(
    /enterprise tier. Ask for an exception/,
  )
  expect(await statusOf("GET approvals", pro.session)).toBe(403)

  await app.change("flags", "INSERT INTO flag VALUES ('enable_firewall_approval_raise_on_evaluate', false)")
  expect(await ok("POST evaluate", dev.session, held("1.7.0"))).toMatchObject(unraised)
  await app.change("flags", "DELETE FROM flag")
})

it("still answers when the queue cannot be written", async () => {
  await app.sql("ALTER TABLE approval ADD CHECK (package_version <> '1.8.0')")
  expect(await ok("POST evaluate", dev.session, held("1.8.0"))).toMatchObject({
    results: [{ action: "require_approval" }],
    approval_ids: [],
  })
})

it("decides in bulk as its preview counted, and acknowledges no malware there", async () => {
  const org = await tenant(app)
  const team = await org.team()
  const admin = await org.user({ role: "tenant_admin" })
  const teamAdmin = await org.user({ teams: { [team]: "team_admin" } })
  const member = await org.user({ teams: { [team]: "member" } })
  const { items } = await ok("GET rules", admin.session)
  const malwareRule = items.find(({ name }) => name === "Block malware")
  await ok(`PUT rules/${malwareRule.rule_id}`, admin.session, { action: "require_approval" })
  const [evil] = (await ok("POST evaluate", member.session, packagesOf("npm evil 1.0.1"))).approval_ids
  const [plain, own] = [await raise(member, "1.0.0"), await raise(teamAdmin, "1.0.0")]
  const bulk = (verb, { session }, rest) =>
    ok(`POST approvals/bulk-${verb}`, session, { approval_ids: [evil, plain, own, plain], ...rest })

  expect(await statusOf("POST approvals/bulk-approve", member.session, { approval_ids: [plain] })).toBe(403)
  expect(await statusOf("POST approvals/bulk-approve", admin.session, { approval_ids: [] })).toBe(400)
  expect(await bulk("preview", teamAdmin, { action: "approve" })).toEqual({
    total: 3,
    decidable: 2,
    malicious_flagged: 1,
    malicious_refused: 0,
    unauthorized: 1,
    forecasts: [evil, plain].map((id) => expect.objectContaining({ id, flagged: id === evil, obstacle: null })),
  })
  expect(await bulk("approve", teamAdmin, { malicious_override_ack: true })).toMatchObject({
    approved: [{ id: plain }],
    flagged: [{ id: evil, linkage: { status: "exact" } }],
    failed: [{ id: own }],
  })
  expect(await actionFor(member, "1.0.0")).toBe("allow")
  expect(await bulk("preview", admin, { action: "reject" })).toMatchObject({ decidable: 2, malicious_flagged: 0 })
  expect(await bulk("reject", admin)).toMatchObject({ rejected: [{ id: evil }, { id: own }], failed: [{ id: plain }] })
})

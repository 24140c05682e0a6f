import { accountsAndDevices } from "@glacis/adapters-sql/migrations/0028-accounts-and-devices"
import { operatorCaller } from "@glacis/library/backend/operator-backend"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { firewallCalls, race } from "../support/firewall.ts"

const password = "a long password"
let app
let acme
let manager

beforeAll(async () => {
  app = await startApp()
  acme = await tenant(app, { tier: "pro" })
  manager = await acme.user({ role: "tenant_admin" })
})
afterAll(() => app.stop())

const call = (as, method, path, body) => app.request(method, `/api/v1/admin/${path}`, { as, body })
const statusOf = async (...request) => (await call(...request)).status
const works = async (as) => (await app.request("GET", "/api/v1/firewall/rules", { as })).status === 200

describe("organisations", () => {
  it("start with rules, and are removed only when empty", async () => {
    const doomed = await tenant(app)
    const user = await doomed.user()
    expect(await app.succeed("GET", "/api/v1/firewall/rules", { as: user.session })).toMatchObject({ total: 7 })
    expect(await statusOf(app.admin, "DELETE", `organizations/${doomed.id}`)).toBe(409)
    expect(await statusOf(app.admin, "DELETE", `users/${user.id}`)).toBe(200)
    expect(await works(user.session)).toBe(false)
    expect(await statusOf(app.admin, "DELETE", `organizations/${doomed.id}`)).toBe(200)
    expect(await statusOf(app.admin, "GET", `organizations/${doomed.id}`)).toBe(404)
    expect(await statusOf(app.admin, "DELETE", `organizations/${app.orgId}`)).toBe(409)
  })

  it("let their manager change the name but not the tier", async () => {
    const path = `organizations/${acme.id}`
    expect((await call(manager.session, "PUT", path, { name: "Acme" })).body).toMatchObject({
      name: "Acme",
      tier: "pro",
    })
    expect(await statusOf(manager.session, "PUT", path, { tier: "enterprise" })).toBe(403)
    expect((await call(manager.session, "GET", "organizations")).body).toMatchObject({
      total: 1,
      items: [{ id: acme.id }],
    })
  })

  it("refuse a second team of one name", async () => {
    const [web, api] = [await acme.team("Web"), await acme.team("API")]
    expect(await statusOf(manager.session, "POST", `organizations/${acme.id}/teams`, { name: "web" })).toBe(409)
    expect(await statusOf(manager.session, "PUT", `teams/${api}`, { name: "WEB" })).toBe(409)
    expect(await statusOf(manager.session, "DELETE", `teams/${web}`)).toBe(200)
    expect((await call(manager.session, "PUT", `teams/${api}`, { name: "web" })).body.name).toBe("web")
    expect(await statusOf(manager.session, "POST", `organizations/${acme.id}/teams`, { name: "Web\u00a0" })).toBe(409)
  })

  it("do not share a name, however it is spelt and however many ask at once", async () => {
    const create = (name) => call(app.admin, "POST", "organizations", { name, tier: "pro" })
    const spellings = ["Café One", " café  one ", "Cafe\u0301 One", "CAFé ONE"]
    expect(await race(4, (at) => create(spellings[at]))).toEqual({ 201: 1, 409: 3 })
    expect(await statusOf(manager.session, "PUT", `organizations/${acme.id}`, { name: "café one" })).toBe(409)
    expect((await create(" Two\twords ")).body.name).toBe("Two words")
  })

  it("that share a name already can be changed, and the command line does not guess between them", async () => {
    const twins = await app.sql(
      "INSERT INTO organization (name, tier) VALUES ('Twin', 'pro'), ('Twin', 'pro') RETURNING id",
    )
    const change = (body) => statusOf(app.admin, "PUT", `organizations/${twins[1].id}`, body)
    expect(await change({ name: "Twin", tier: "enterprise" })).toBe(200)
    await expect(app.run(operatorCaller({ org: "Twin" }))).rejects.toMatchObject({
      detail: expect.stringContaining(twins[1].id),
    })
    expect([await change({ name: "Other twin" }), await change({ name: "Twin" })]).toEqual([200, 409])
  })
})

describe("users", () => {
  it("get a personal organisation when none is named, and a failed creation leaves none behind", async () => {
    const body = { email: " Solo@Corp.example ", password, tier: "pro" }
    const { body: user } = await call(app.admin, "POST", "users", body)
    expect(user).toMatchObject({ email: "solo@corp.example", tier: "pro", role: "member", service_account: false })
    expect(await statusOf(app.admin, "POST", "users", body)).toBe(409)
    expect(await app.sql("SELECT id, tier::text FROM organization WHERE name = 'solo@corp.example'")).toEqual([
      { id: user.org_id, tier: "pro" },
    ])
    expect(await works(await app.signIn(body))).toBe(true)
    await call(app.admin, "DELETE", `users/${user.id}`)
    const { body: again } = await call(app.admin, "POST", "users", body)
    expect((await call(app.admin, "GET", `organizations/${again.org_id}`)).body.name).toMatch(
      /^solo@corp.example \w{8}$/,
    )
  })

  it("do not set their own password without the current one, whatever their role", async () => {
    expect(await statusOf(manager.session, "PUT", `users/${manager.id.toUpperCase()}`, { password })).toBe(403)
  })

  it("are granted nothing above the manager's own role and tier", async () => {
    const create = (fields) => statusOf(manager.session, "POST", "service-accounts", { name: "ci", ...fields })
    expect([await create({ tier: "enterprise" }), await create({ role: "platform_admin" })]).toEqual([403, 403])
    const [senior, rich] = [await acme.user({ role: "global_admin" }), await acme.user({ tier: "enterprise" })]
    expect(await statusOf(manager.session, "PUT", `users/${senior.id}`, { disabled: true })).toBe(403)
    expect(await statusOf(manager.session, "DELETE", `users/${senior.id}`)).toBe(403)
    expect(await statusOf(manager.session, "PUT", `users/${rich.id}`, { password })).toBe(403)
    expect(await statusOf(manager.session, "PUT", `users/${manager.id}`, { tier: "enterprise" })).toBe(403)
    expect(await statusOf(manager.session, "PUT", `users/${manager.id}`, { disabled: true })).toBe(409)
    expect((await call(manager.session, "PUT", `users/${rich.id}`, { tier: null })).body.tier).toBe("pro")
  })

  it("of another tenant are out of a manager's sight and reach", async () => {
    const other = await tenant(app)
    const [stranger, team] = [await other.user(), await other.team()]
    for (const path of [`users/${stranger.id}`, `teams/${team}`]) {
      for (const [method, body] of [["GET"], ["PUT", { name: "mine" }], ["DELETE"]]) {
        expect(await statusOf(manager.session, method, path, body)).toBe(404)
      }
    }
    expect(await statusOf(manager.session, "GET", `users?org_id=${other.id}`)).toBe(403)
    expect(await statusOf(manager.session, "POST", "service-accounts", { name: "x", org_id: other.id })).toBe(403)
    expect(await statusOf(manager.session, "PUT", `users/${manager.id}`, { teams: [{ team_id: team }] })).toBe(422)
    for (const path of ["users", "audit-log"]) {
      const { items } = (await call(manager.session, "GET", path)).body
      expect(new Set(items.map(({ org_id }) => org_id))).toEqual(new Set([acme.id]))
    }
  })

  it("lose their teams when a global admin moves them", async () => {
    const user = await acme.user({ teams: { [await acme.team()]: "team_admin" } })
    expect((await call(manager.session, "GET", `users/${user.id}`)).body.teams).toMatchObject([{ role: "team_admin" }])
    expect(await statusOf(manager.session, "PUT", `users/${user.id}`, { org_id: app.orgId })).toBe(403)
    const { body } = await call(app.admin, "PUT", `users/${user.id}`, { org_id: app.orgId })
    expect(body).toMatchObject({ org_id: app.orgId, tier: "enterprise", teams: [] })
  })

  it("lose keys and sessions for good when disabled", async () => {
    const user = await acme.user()
    const credentials = [user.session, await user.key("firewall")]
    expect(await Promise.all(credentials.map(works))).toEqual([true, true])
    for (const disabled of [true, false]) {
      await call(manager.session, "PUT", `users/${user.id}`, { disabled })
      expect(await Promise.all(credentials.map(works))).toEqual([false, false])
    }
  })
})

it("logs who changed what, and no password", async () => {
  const user = await acme.user()
  await call(manager.session, "PUT", `users/${user.id}`, { password, role: "tenant_admin" })
  const log = await call(manager.session, "GET", "audit-log?action=user.update&limit=1")
  expect(log.body.items).toMatchObject([{ actor: manager.email, target: user.id, address: "127.0.0.1" }])
  expect(log.body.items[0].detail).toEqual({ role: "tenant_admin", password_changed: true })
})

it("has no foreign key that would stop a user, team or organisation from being removed", async () => {
  const blocking = await app.sql(`
    SELECT conname::text FROM pg_constraint
    WHERE confrelid::regclass::text IN ('app_user', 'team', 'organization', 'api_key') AND confdeltype IN ('a', 'r')`)
  expect(blocking).toEqual([{ conname: "app_user_org_id_fkey" }])
})

it("an upgrade ends the tokens of disabled users and the keys of removed organisations, and no others", async () => {
  const { ok } = firewallCalls(app)
  const [gone, leaver] = [await tenant(app), await acme.user()]
  for (const [name, org_id] of [
    ["orphan", gone.id],
    ["bound", acme.id],
    ["unbound", undefined],
  ]) {
    await ok("POST /api/v1/admin/internal-keys", app.admin, { name, org_id })
  }
  await ok("POST enrollment-tokens", leaver.session, { name: "leaver's" })
  await ok("POST enrollment-tokens", manager.session, { name: "manager's" })
  await app.sql("DELETE FROM organization WHERE id = $1", gone.id)
  await app.sql("UPDATE app_user SET disabled = true WHERE id = $1", leaver.id)
  await app.sql("ALTER TABLE enrollment_token DROP team_id")
  await app.sql("ALTER TABLE release_scan DROP review")

  for (const statement of accountsAndDevices) await app.sql(statement)
  const live = await app.sql(`SELECT name FROM internal_key WHERE revoked_at IS NULL
    UNION SELECT name FROM enrollment_token WHERE expires_at > now() ORDER BY name`)
  expect(live.map(({ name }) => name)).toEqual(["bound", "manager's", "unbound"])
})

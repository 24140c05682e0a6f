import { Meters } from "@glacis/domain/kernel/metering/meters"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"

const day = 86_400_000
let app
let replica
let acme

beforeAll(async () => {
  const variables = { GLACIS_TIER_LIMITS: '{"free": {"searchesPerDay": 7}}' }
  app = await startApp(variables)
  replica = await startApp(variables, app.environment)
  acme = await tenant(app)
})
afterAll(async () => {
  await replica.stop()
  await app.stop()
})

const mint = (user, scope, { days = 90, on = app } = {}) =>
  on.request("POST", "/api/v1/user/me/api-keys", { as: user.session, body: { name: "k", scope, expires_days: days } })
const asAdmin = (method, path, body) => app.succeed(method, `/api/v1/admin/${path}`, { as: app.admin, body })
const me = (as, path, on = app) => on.request("GET", `/api/v1/user/me/${path}`, { as })
const race = async (count, call) => {
  const replies = await Promise.all(Array.from({ length: count }, (_, index) => call(index % 2 ? app : replica)))
  return replies.map(({ status }) => status)
}
const withFlagOff = async (name, check) => {
  await asAdmin("PUT", `flags/${name}`, { enabled: false })
  await check().finally(() => asAdmin("DELETE", `flags/${name}`))
}

describe("platform keys", () => {
  it.each([
    ["api_basic", "svc_api_basic_", "registered", "100"],
    ["api_power", "svc_api_power_", "pro", "5000"],
    ["api_integration", "svc_api_int_", "pro", "5000"],
    ["api_unlimited", "svc_api_unl_", "enterprise", "50000"],
    ["mcp", "svc_mcp_", "pro", "500"],
    ["firewall", "svc_fw_", "registered", "1000"],
    ["webhook", "svc_whk_", "pro", "5000"],
  ])("%s starts with %s, needs the %s tier and gets %s calls an hour", async (scope, prefix, tier, rate) => {
    const below = { registered: "free", pro: "registered", enterprise: "pro" }[tier]
    expect((await mint(await acme.user({ tier: below }), scope)).status).toBe(403)
    const { key } = (await mint(await acme.user({ tier }), scope)).body
    expect(key).toMatch(new RegExp(`^${prefix}[0-9a-f]{48}$`))
    expect((await app.request("GET", "/api/v1/status", { as: key })).headers.get("x-ratelimit-limit")).toBe(rate)
  })

  it("expire after 30 to 365 days", async () => {
    const user = await acme.user()
    const replies = await Promise.all([29, 30, 365, 366, null].map((days) => mint(user, "mcp", { days })))
    expect(replies.map(({ status }) => status)).toEqual([422, 201, 201, 422, 422])
  })

  it("are issued to a registered user once, for 30 days, until an admin resets that", async () => {
    const user = await acme.user({ tier: "registered" })
    const { id, expires_at } = (await mint(user, "api_basic", { days: 365 })).body
    expect(Math.round((Date.parse(expires_at) - Date.now()) / day)).toBe(30)
    await app.succeed("DELETE", `/api/v1/user/me/api-keys/${id}`, { as: user.session })
    expect((await mint(user, "firewall")).status).toBe(403)
    await asAdmin("POST", `users/${user.id}/reset-key-issuance`)
    expect((await mint(user, "firewall")).status).toBe(201)
  })

  it("are listed with their last use, and their secret is stored nowhere", async () => {
    const user = await acme.user()
    const { key, prefix } = (await mint(user, "api_power")).body
    expect((await me(user.session, "api-keys")).body.items).toMatchObject([{ prefix, last_used_at: null }])
    await me(key, "tier")
    const listed = await me(user.session, "api-keys")
    expect(listed.body.items).toMatchObject([{ status: "active", last_used_at: expect.stringMatching(/Z$/) }])
    const stored = await app.sql("SELECT k::text FROM api_key k UNION ALL SELECT l::text FROM admin_log l")
    expect(listed.text + JSON.stringify(stored)).not.toContain(key.slice(prefix.length))
  })

  it("are revoked by their owner or a manager alone, and on every replica", async () => {
    const [owner, colleague] = [await acme.user(), await acme.user()]
    const foreignManager = await (await tenant(app)).user({ role: "tenant_admin" })
    const { id, key } = (await mint(owner, "api_power")).body
    expect((await me(key, "tier", replica)).status).toBe(200)
    const revoke = async (plane, { session }) =>
      (await app.request("DELETE", `/api/v1/${plane}/api-keys/${id}`, { as: session })).status
    expect([await revoke("user/me", colleague), await revoke("admin", foreignManager)]).toEqual([404, 404])
    expect(await revoke("user/me", owner)).toBe(200)
    expect((await me(key, "tier")).body).toEqual({ detail: "Invalid or expired API key", code: "unauthenticated" })
    await expect.poll(async () => (await me(key, "tier", replica)).status, { timeout: 30_000 }).toBe(401)
  })

  it("follow their owner down a tier", async () => {
    const user = await acme.user()
    const key = await user.key("api_unlimited")
    await asAdmin("PUT", `users/${user.id}`, { tier: "registered" })
    expect((await me(key, "tier")).headers.get("x-ratelimit-limit")).toBe("100")
  })

  it("are minted by a manager for service accounts, and not for people", async () => {
    const as = (await acme.user({ role: "tenant_admin" })).session
    const account = await app.succeed("POST", "/api/v1/admin/service-accounts", { as, body: { name: "ci" } })
    const body = { name: "deploy", scope: "api_power", expires_days: 30 }
    const mintFor = ({ id }) => app.request("POST", `/api/v1/admin/service-accounts/${id}/api-keys`, { as, body })
    expect((await me((await mintFor(account)).body.key, "tier")).body.tier).toBe("enterprise")
    expect((await mintFor(await acme.user())).status).toBe(403)

    const scopesOf = ({ id }) => app.request("GET", `/api/v1/admin/service-accounts/${id}/key-scopes`, { as })
    expect((await scopesOf(await acme.user({ tier: "registered" }))).body.items).toEqual(["api_basic", "firewall"])
    expect((await scopesOf(await (await tenant(app)).user())).status).toBe(404)
  })
})

describe("racing calls on two replicas", () => {
  it.each([
    ["registered", 1],
    ["pro", 5],
  ])("get a %s user exactly %i keys", async (tier, cap) => {
    const user = await acme.user({ tier })
    const statuses = await race(16, (on) => mint(user, "firewall", { on }))
    expect(statuses.sort()).toEqual([...Array(cap).fill(201), ...Array(16 - cap).fill(403)])
  })

  it("get exactly the search quota, which bad input does not spend", async () => {
    const as = (await acme.user({ tier: "free" })).session
    expect((await app.request("GET", "/api/v1/cves?year=1", { as })).status).toBe(422)
    const statuses = await race(20, (on) => on.request("GET", "/api/v1/cves", { as }))
    expect(statuses.filter((status) => status === 429)).toHaveLength(13)
  })

  it("get exactly the seats of a bundle", async () => {
    const seated = await tenant(app)
    await asAdmin("PUT", `organizations/${seated.id}/global-intel`, { tier: "pro", seats: 2 })
    const users = await Promise.all(Array.from({ length: 6 }, () => seated.user()))
    const statuses = await race(6, (on) => mint(users.pop(), "api_global_intel", { on }))
    expect(statuses.sort()).toEqual([201, 201, 403, 403, 403, 403])
  })
})

it("counts the calls that succeeded, on whichever replica", async () => {
  const { session } = await acme.user()
  await race(4, (on) => me(session, "api-keys", on))
  await me(session, "api-keys?limit=0")
  // Reading writes what the replica has counted so far.
  await replica.run(Meters.use((meters) => meters.usage({ orgId: acme.id }, 0)))
  expect((await me(session, "tier")).body.usage_this_month).toMatchObject({ rest_calls: 4, batch_lookups: 0 })
})

describe("bundles", () => {
  const profile = async (as) => (await me(as, "global-intel-tier")).body
  const inDays = (days) => new Date(Date.now() + days * day).toISOString()

  it("add a scope to the tier profile, unless the licence flag is off", async () => {
    const [plain, holder] = [await acme.user({ tier: "registered" }), await acme.user({ tier: "registered" })]
    await asAdmin("PUT", `users/${holder.id}/global-intel`, { tier: "pro" })
    await withFlagOff("enable_global_intel_license", async () => {
      expect((await me(holder.session, "tier")).text).toBe((await me(plain.session, "tier")).text)
      expect((await mint(holder, "api_global_intel")).status).toBe(403)
    })
    expect((await me(holder.session, "tier")).body.allowed_scopes).toEqual([
      "api_basic",
      "firewall",
      "api_global_intel",
    ])
    expect((await mint(plain, "api_global_intel")).status).toBe(403)
  })

  it("lift a bundle key's rate to its stamp, for as long as the licence lasts", async () => {
    const user = await acme.user({ tier: "registered" })
    const rateWith = async (grant, key) => {
      await asAdmin("PUT", `users/${user.id}/global-intel`, grant)
      return (await me(key, "tier")).headers.get("x-ratelimit-limit")
    }
    await asAdmin("PUT", `users/${user.id}/global-intel`, { tier: "pro" })
    const key = await user.key("api_global_intel")
    expect(key).toMatch(/^svc_gintel_/)
    expect(await rateWith({ tier: "enterprise" }, key)).toBe("5000")
    expect(await rateWith({ tier: "pro", expires_at: "2020-01-01" }, key)).toBe("100")
    expect((await mint(user, "api_basic")).status).toBe(201)
  })

  it("take the higher grant, an organisation's only with tier separation", async () => {
    const licensed = await tenant(app, { tier: "pro" })
    const team = await licensed.team()
    const user = await licensed.user({ teams: { [team]: "member" } })
    await asAdmin("PUT", `users/${user.id}/global-intel`, { tier: "pro", expires_at: inDays(3) })
    expect((await profile(user.session)).expiry).toMatchObject({ scope: "user", state: "expiring_soon" })
    await asAdmin("PUT", `users/${user.id}/global-intel`, { tier: "pro", expires_at: inDays(-1) })
    await asAdmin("PUT", `organizations/${licensed.id}/global-intel`, { tier: "enterprise" })
    expect(await profile(user.session)).toMatchObject({
      global_intel_tier: "enterprise",
      expiry: { scope: "user", state: "expired" },
      limits: { max_page_size: 200, daily_record_budget: null },
      enforcement: { api_key_tier: "enterprise", session_tier: "pro", session_lift_wired: false },
    })
    await withFlagOff("enable_mpi_tier_separation", async () => {
      expect((await me(user.session, "global-intel-tier")).status).toBe(403)
      await asAdmin("PUT", `teams/${team}/global-intel`, { tier: "pro" })
      await asAdmin("DELETE", `users/${user.id}/global-intel`)
      expect(await profile(user.session)).toMatchObject({ global_intel_tier: "pro", expiry: { scope: "team" } })
    })
  })

  it("are passed on by a manager neither higher nor for longer", async () => {
    const manager = await acme.user({ role: "tenant_admin" })
    await asAdmin("PUT", `users/${manager.id}/global-intel`, { tier: "pro", expires_at: inDays(10) })
    const path = `/api/v1/admin/users/${(await acme.user()).id}/global-intel`
    const grant = async (tier, expires_at) =>
      (await app.request("PUT", path, { as: manager.session, body: { tier, expires_at } })).status
    expect([
      await grant("enterprise", inDays(5)),
      await grant("pro", undefined),
      await grant("pro", "next week"),
      await grant("pro", inDays(5)),
    ]).toEqual([403, 403, 422, 200])
  })

  it("are not gained by a manager through a team, a password or a service account's key", async () => {
    const [manager, team] = [await acme.user({ role: "tenant_admin" }), await acme.team()]
    const [holder, teamMember] = [await acme.user(), await acme.user({ teams: { [team]: "member" } })]
    const robot = await asAdmin("POST", "service-accounts", { name: "licensed", org_id: acme.id })
    for (const path of [`teams/${team}`, `users/${holder.id}`, `users/${robot.id}`]) {
      await asAdmin("PUT", `${path}/global-intel`, { tier: "enterprise" })
    }
    const [teams, password] = [[{ team_id: team, role: "team_admin" }], "a long password"]
    const attempts = async () => {
      const statuses = []
      for (const [method, path, body] of [
        ["PUT", `users/${teamMember.id}`, { teams }],
        ["PUT", `users/${manager.id}`, { teams }],
        ["POST", "service-accounts", { name: "joiner", teams }],
        ["PUT", `users/${holder.id}`, { password }],
        ["PUT", `users/${teamMember.id}`, { password }],
        ["POST", `service-accounts/${robot.id}/api-keys`, { name: "k", scope: "api_global_intel", expires_days: 30 }],
      ]) {
        statuses.push((await app.request(method, `/api/v1/admin/${path}`, { as: manager.session, body })).status)
      }
      return statuses
    }
    expect(await attempts()).toEqual([200, 403, 403, 403, 403, 403])
    await asAdmin("PUT", `users/${manager.id}/global-intel`, { tier: "enterprise" })
    expect(await attempts()).toEqual([200, 200, 201, 200, 200, 201])
  })
})

import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { readFileSync, statSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { remoteBackend } from "@glacis/cli/backend/remote-backend"
import { writeEntry } from "@glacis/domain/firewall/allowlist/write-entries"
import { probeOf } from "@glacis/domain/firewall/proxy/probe"
import { verdictsFrom } from "@glacis/library/firewall/backend-registry"
import { Effect } from "effect"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { firewallCalls, packagesOf, race } from "../support/firewall.ts"
import { standardFeeds } from "../support/records.ts"

const laptop = { hostname: "laptop", platform: "linux" }
const risky = packagesOf("npm risky 1.0.0")
let app, call, ok, enroll, acme, web, dev, key

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
  ;({ call, ok, enroll } = firewallCalls(app))
  acme = await tenant(app)
  web = await acme.team()
  dev = await acme.user({ teams: { [web]: "member" } })
  key = await dev.key("firewall")
})
afterAll(() => app.stop())

const statusOf = async (...args) => (await call(...args)).status
const issue = (as, body) => ok("POST enrollment-tokens", as, body)
const redeem = (bootstrap_token, fields) =>
  call("POST agent/enroll", undefined, { ...laptop, bootstrap_token, ...fields })
const setTerms = (orgId, terms) => ok(`PUT /api/v1/admin/organizations/${orgId}/firewall-license`, app.admin, terms)

describe("an enrollment token", () => {
  it("lasts a week, and is redeemed once by 50 racing calls", async () => {
    const { token, expires_at } = await issue(dev.session, { name: "imaging" })
    expect(token).toMatch(/^svc_fwenroll_/)
    expect((Date.parse(expires_at) - Date.now()) / 3_600_000).toBeCloseTo(168, 1)
    expect(await race(50, () => redeem(token))).toEqual({ 200: 1, 401: 49 })
    expect(await ok("GET enrollment-tokens", dev.session)).toMatchObject({ items: [{ status: "redeemed" }] })
  })

  it("is not spent by an enrollment that is refused", async () => {
    const [{ token }, { device_id }] = [await issue(dev.session), await enroll(key)]
    const replies = [await redeem(token, { device_id }), await redeem(token, { team_id: await acme.team() })]
    expect([...replies, await redeem(` ${token}\n`)].map(({ status }) => status)).toEqual([409, 403, 200])
  })

  it("puts its device on a team that the issuer is on or administers, for as long as that is so", async () => {
    const [manager, ops] = [await acme.user({ role: "tenant_admin" }), await acme.team()]
    const foreign = await (await tenant(app)).team()
    expect(await statusOf("POST enrollment-tokens", dev.session, { team_id: ops })).toBe(403)
    expect(await statusOf("POST enrollment-tokens", manager.session, { team_id: foreign })).toBe(403)
    const [{ token }, late] = [
      await issue(manager.session, { team_id: ops }),
      await issue(manager.session, { team_id: ops }),
    ]
    expect((await redeem(token, { team_id: web })).status).toBe(403)
    expect(await ok("GET agent/status", (await redeem(token)).body.api_key)).toMatchObject({ team_id: ops })
    await ok(`PUT /api/v1/admin/users/${manager.id}`, app.admin, { role: "member" })
    expect((await redeem(late.token)).status).toBe(401)
  })

  it("ends when withdrawn, and keeps to its limits", async () => {
    const { token, token_id } = await issue(dev.session)
    expect(await statusOf(`DELETE enrollment-tokens/${token_id}`, (await acme.user()).session)).toBe(404)
    expect(await ok(`DELETE enrollment-tokens/${token_id}`, dev.session)).toMatchObject({ status: "expired" })
    expect([(await redeem(token)).status, (await redeem(undefined)).status]).toEqual([401, 401])
    for (const body of [{ ttl_hours: 0 }, { ttl_hours: 721 }, { name: "x".repeat(129) }]) {
      expect(await statusOf("POST enrollment-tokens", dev.session, body)).toBe(422)
    }
  })

  it("comes from a global admin for any tenant, and from nobody while the entitlement is suspended", async () => {
    const other = await tenant(app, { tier: "pro" })
    expect(await statusOf("POST enrollment-tokens", dev.session, { org_id: other.id })).toBe(403)
    const [first, second] = [await issue(app.admin, { org_id: other.id }), await issue(app.admin, { org_id: other.id })]
    const { api_key } = (await redeem(first.token, { team_id: await other.team() })).body
    expect(await ok("GET agent/status", api_key)).toMatchObject({ org_id: other.id, user_id: null })

    await setTerms(other.id, { suspended: true })
    expect(await statusOf("POST enrollment-tokens", (await other.user()).session)).toBe(404)
    expect((await redeem(second.token)).status).toBe(403)
    expect((await ok("POST agent/evaluate", api_key, risky)).results[0].action).toBe("warn")
  })
})

describe("an agent key", () => {
  it("works on the agent routes alone, and they take no other key", async () => {
    const { api_key } = await enroll(key)
    expect(api_key).toMatch(/^svc_fwagent_/)
    expect((await call("GET agent/status", api_key)).headers.get("x-ratelimit-limit")).toBe("1000")
    expect([
      await statusOf("POST evaluate", api_key, risky),
      await statusOf("POST agent/enroll", api_key, laptop),
      await statusOf("GET agent/policy", key),
      await statusOf("GET agent/policy", `${api_key}0`),
    ]).toEqual([403, 403, 403, 401])
  })

  it("follows the device's cascade, which has no user scope, in verdicts and in its policy", async () => {
    const { api_key, device_id } = await enroll(key, { team_id: web })
    const after = async (scope, scope_ref, verdict) => {
      const release = { target_kind: "package", ecosystem: "npm", package_name: "risky", version: "1.0.0" }
      const terms = { overridable: true, expires_at: null, malicious_override_ack: false }
      await app.run(writeEntry({ orgId: acme.id, userId: dev.id }, { ...release, ...terms, scope, scope_ref, verdict }))
      const { results } = await ok("POST agent/evaluate", api_key, risky)
      return { action: results[0].action, ...(await ok("GET agent/policy", api_key)) }
    }
    const { version, rules } = await ok("GET agent/policy", api_key)
    expect(rules).toHaveLength(7)
    expect(await after("user", dev.id, "allow")).toMatchObject({ action: "warn", entries: [], version })
    expect(await after("team", web, "block")).toMatchObject({ action: "block", entries: [{ scope: "team" }] })
    const last = await after("endpoint", device_id, "allow")
    expect(last).toMatchObject({ action: "allow", entries: [{}, { malicious_override_ack: false }] })
    const poll = (held) =>
      app.request("GET", "/api/v1/firewall/agent/policy", { as: api_key, headers: { "if-none-match": `"${held}"` } })
    expect([(await poll(version)).status, (await poll(last.version)).status]).toEqual([200, 304])
    expect(await ok("POST agent/heartbeat", api_key, { agent_version: "9.9" })).toMatchObject({
      agent_version: "9.9",
      last_seen_at: expect.any(String),
      policy_version: last.version,
    })
  })

  it("ends when the device is revoked, whose id only its own tenant can use again", async () => {
    const device_id = randomUUID()
    const { api_key } = await enroll(key, { device_id, team_id: web })
    const [lead, stranger] = [await acme.user({ teams: { [web]: "team_admin" } }), await acme.user()]
    await ok("GET agent/status", api_key)
    expect(await ok("GET devices", stranger.session)).toEqual({ items: [], total: 0 })
    expect(await statusOf(`DELETE devices/${device_id}`, stranger.session)).toBe(404)
    await ok(`DELETE devices/${device_id}`, lead.session)
    expect(await statusOf("GET agent/status", api_key)).toBe(401)
    expect((await ok("GET devices?status=revoked", lead.session)).items).toMatchObject([{ device_id }])
    expect((await redeem((await issue(app.admin)).token, { device_id })).status).toBe(409)
    await enroll(key, { device_id })
    expect(await statusOf("GET agent/status", api_key)).toBe(401)
  })

  it.each([
    ["revoked", (owner, id) => ok(`DELETE devices/${id}`, owner.session)],
    ["removed with its enroller", (owner) => ok(`DELETE /api/v1/admin/users/${owner.id}`, app.admin)],
  ])("inherits the blocks of a device that was %s, but no allow and no approval", async (_, retire) => {
    const owner = await acme.user()
    const old = await enroll(await owner.key("firewall"))
    const { device_id } = old
    const entry = { org_id: acme.id, ecosystem: "npm", scope: "endpoint", scope_ref: device_id }
    await ok("POST allowlist", app.admin, { ...entry, package_name: "risky" })
    await ok("POST allowlist", app.admin, { ...entry, package_name: "banned", verdict: "block" })
    const packages = packagesOf("npm risky 1.0.0", "npm banned 1.0.0", "npm exploited 1.0.0")
    const seenBy = async ({ api_key }) => {
      const { results, approval_ids } = await ok("POST agent/evaluate", api_key, packages)
      const { version } = await ok(`GET allowlist/version?device_id=${device_id}`, key)
      return { actions: results.map(({ action }) => action), approval: approval_ids[0], version }
    }
    const before = await seenBy(old)
    await retire(owner, device_id)
    const after = await seenBy(await enroll(key, { device_id: device_id.toUpperCase() }))
    expect([before.actions, after.actions]).toEqual([
      ["allow", "block", "require_approval"],
      ["warn", "block", "require_approval"],
    ])
    expect(after.version).not.toBe(before.version)
    expect(await statusOf(`POST approvals/${before.approval}/reject`, app.admin)).toBe(404)
  })

  it("raises a new approval after enrolling again under its own id", async () => {
    const device_id = randomUUID()
    const ask = async () => {
      const { api_key } = await enroll(key, { device_id })
      return (await ok("POST agent/evaluate", api_key, packagesOf("npm exploited 1.0.0"))).approval_ids[0]
    }
    await ask()
    await ok(`DELETE devices/${device_id}`, dev.session)
    expect(await ok(`POST approvals/${await ask()}/reject`, app.admin)).toMatchObject({ device_id })
  })

  it("ends, with their tokens, when the enroller is disabled", async () => {
    const leaver = await acme.user()
    const [{ api_key }, { token }] = [await enroll(await leaver.key("firewall")), await issue(leaver.session)]
    await ok(`PUT /api/v1/admin/users/${leaver.id}`, app.admin, { disabled: true })
    expect([await statusOf("GET agent/status", api_key), (await redeem(token)).status]).toEqual([401, 401])
    await ok(`PUT /api/v1/admin/users/${leaver.id}`, app.admin, { disabled: false })
    expect([await statusOf("GET agent/status", api_key), (await redeem(token)).status]).toEqual([401, 401])
  })

  it("is replaced by enrolling again, also at the quota, and stays when that is refused", async () => {
    const user = await (await tenant(app, { tier: "free" })).user({ tier: "registered" })
    const userKey = await user.key("firewall")
    const [{ api_key }, other] = [await enroll(userKey), await enroll(userKey), await enroll(userKey)]
    const again = (fields) => statusOf("POST agent/enroll", userKey, { ...laptop, replaces_key: api_key, ...fields })
    expect([await again({ device_id: other.device_id }), await statusOf("GET agent/status", api_key)]).toEqual([
      409, 200,
    ])
    expect([await again(), await statusOf("GET agent/status", api_key), await again()]).toEqual([200, 401, 403])
  })
})

describe("seats", () => {
  it("cover exactly their endpoints, and more once a request is approved, once", async () => {
    const user = await (await tenant(app, { tier: "registered" })).user()
    const userKey = await user.key("firewall")
    expect(await race(20, () => call("POST agent/enroll", userKey, laptop))).toEqual({ 200: 9, 403: 11 })
    expect(await ok("GET license", user.session)).toMatchObject({
      license: { tier: "registered", base_seats: 3, purchased_seats: 0, calls_per_seat: 1000, tenant_id: user.orgId },
      quota: { total_seats: 3, endpoint_quota: 9, call_quota: 3000, pooled: true },
      usage: { seats_used: 1, endpoints_used: 9, calls_used: 0 },
    })

    const ask = (requested_seats) => call("POST license/seat-request", user.session, { requested_seats })
    const [{ body: granted }, { body: denied }] = [await ask(2), await ask(50)]
    expect([granted.status, (await ask(0)).status]).toEqual(["pending", 422])
    const decision = (id, verb) => `POST /api/v1/admin/seat-requests/${id}/${verb}`
    expect(await statusOf(decision(granted.id, "approve"), user.session)).toBe(403)
    expect(await race(20, () => call(decision(granted.id, "approve"), app.admin))).toEqual({ 200: 1, 409: 19 })
    await ok(decision(denied.id, "reject"), app.admin)
    expect((await ok("GET /api/v1/admin/seat-requests?status=rejected", app.admin)).items).toMatchObject([
      { id: denied.id },
    ])
    expect((await ok("GET license", user.session)).quota).toMatchObject({ total_seats: 5, endpoint_quota: 15 })
    await enroll(userKey)
  })

  it("cover exactly their calls, which users, devices and webhooks share", async () => {
    const org = await tenant(app, { tier: "registered" })
    const user = await org.user()
    const { api_key } = await enroll(await user.key("firewall"))
    await ok("POST evaluate", user.session, risky)
    await app.sql("UPDATE meter SET used = 2995 WHERE subject = $1", user.orgId)
    expect(await race(10, () => call("POST agent/evaluate", api_key, risky))).toEqual({ 200: 5, 429: 5 })
    expect(Number((await call("POST evaluate", user.session, risky)).headers.get("retry-after"))).toBeGreaterThan(0)
    const colleague = await org.user({ tier: "enterprise" })
    const lockfiles = [{ path: "requirements.txt", content: "six==1.16.0" }]
    expect(await statusOf("POST webhook/scan", await colleague.key("webhook"), { lockfiles })).toBe(429)
    expect((await setTerms(user.orgId, { purchased_seats: 1 })).usage.calls_used).toBe(3000)
    await ok("POST evaluate", user.session, risky)
  })

  it("count calls that have no cap too", async () => {
    const user = await (await tenant(app)).user()
    await ok("POST evaluate", user.session, risky)
    expect(await ok("GET license", user.session)).toMatchObject({
      quota: { call_quota: null },
      usage: { calls_used: 1 },
    })
  })

  it("carry the month's calls into a tier with a cap, which counts them", async () => {
    const user = await (await tenant(app)).user()
    await app.sql("INSERT INTO usage_counter VALUES ($1, now(), $2, 'firewall_calls', 2999)", user.orgId, user.id)
    await ok(`PUT /api/v1/admin/organizations/${user.orgId}`, app.admin, { tier: "registered" })
    expect(await race(3, () => call("POST evaluate", user.session, risky))).toEqual({ 200: 1, 429: 2 })
    expect((await ok("GET license", user.session)).usage.calls_used).toBe(3000)
  })

  it("show a member their own requests, and an admin the tenant's", async () => {
    const org = await tenant(app)
    const users = [await org.user(), await org.user(), await org.user({ role: "tenant_admin" })]
    await ok("POST license/seat-request", users[0].session, { requested_seats: 2 })
    const seen = await Promise.all(users.map(({ session }) => ok("GET license/seat-requests", session)))
    expect(seen.map(({ total }) => total)).toEqual([1, 0, 1])
  })
})

describe("a device that is refused", () => {
  const switchOff = async (flag) => {
    onTestFinished(() => ok(`PUT /api/v1/admin/flags/${flag}`, app.admin, { enabled: true }))
    await ok(`PUT /api/v1/admin/flags/${flag}`, app.admin, { enabled: false })
  }
  const revokedKey = async () => {
    const { api_key, device_id } = await enroll(key)
    await ok(`DELETE devices/${device_id}`, (await acme.user({ role: "tenant_admin" })).session)
    return api_key
  }
  const codeAt = async (url, secret) => {
    const { verdictSource } = verdictsFrom(remoteBackend(url, [{ kind: "agent", secret }]))
    return (await Effect.runPromise(Effect.flip(verdictSource.screen(probeOf("npm"))))).code
  }

  it("is told so by a header, whatever the flags", async () => {
    const [revoked, { api_key }] = [await revokedKey(), await enroll(key)]
    await switchOff("enable_extended_fields")
    await switchOff("enable_firewall_registry_proxy")
    const { headers } = await call("GET agent/status", revoked)
    expect(headers.get("x-glacis-error")).toBe("unauthenticated")
    expect(await codeAt(app.url, api_key)).toBe("proxy_off")
    await ok("PUT /api/v1/admin/flags/enable_firewall_registry_proxy", app.admin, { enabled: true })
    expect(await codeAt(app.url, revoked)).toBe("key_refused")
  })

  // Devices of 0.1.0 compare these two sentences. With other words they would take the refusal for an outage, and
  // with --fail-open go on installing by their cached policy.
  it("still gets the sentences that released devices go by", async () => {
    const revoked = await revokedKey()
    await switchOff("enable_extended_fields")
    expect((await call("GET agent/status", revoked)).text).toBe('{"detail":"Invalid or expired API key"}')
    expect((await call("GET no-such-path", revoked)).text).toBe('{"detail":"Not Found"}')
  })

  const older = { "x-content-type-options": "nosniff" }

  it.each([
    ["a server that rewords it", 401, { "x-glacis-error": "unauthenticated" }, '{"detail":"No"}', "key_refused"],
    ["a server without codes", 401, older, '{"detail":"Invalid or expired API key"}', "key_refused"],
    ["a server without codes or proxy", 404, older, '{"detail":"Not Found"}', "proxy_off"],
    ["a gateway", 401, {}, '{"detail":"Sign in first"}', "forbidden"],
    ["a captive portal", 401, older, "<html>Sign in first</html>", "forbidden"],
  ])("by %s, with %i, knows whose word that is", async (_, status, headers, body, code) => {
    const server = createServer((_, response) => response.writeHead(status, headers).end(body)).listen(0, "127.0.0.1")
    onTestFinished(() => server.close().closeAllConnections())
    await once(server, "listening")
    expect(await codeAt(`http://127.0.0.1:${server.address().port}`, "svc_fwagent_any")).toBe(code)
  })
})

it("`glacis enroll` stores a key that only its owner can read, and prints none", async () => {
  const file = join(scratchFolder(), "glacis", "config.json")
  const environment = {
    GLACIS_CONFIG: file,
    GLACIS_DATA_DIR: scratchFolder(),
    GLACIS_OFFLINE: "true",
    GLACIS_API_KEY: "svc_fw_stale",
  }
  const args = ["enroll", "--url", app.url, "--bootstrap-token", (await issue(dev.session)).token]
  const { code, stdout } = await glacis(args, environment)
  const { agent_key, device_id } = JSON.parse(readFileSync(file, "utf8")).servers[app.url]
  expect([code, statSync(file).mode & 0o777, stdout.includes(agent_key)]).toEqual([0, 0o600, false])
  expect(await ok("GET agent/status", agent_key)).toMatchObject({ device_id, user_id: dev.id })
  expect(await glacis(args, environment)).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") })
  const forced = await glacis([...args.slice(0, -1), (await issue(dev.session)).token, "--force"], environment)
  expect([forced.code, await statusOf("GET agent/status", agent_key)]).toEqual([0, 401])
})

it("`glacis doctor` says whether a device has its copy", async () => {
  const cwd = scratchFolder()
  const environment = { GLACIS_CONFIG: join(cwd, "config.json"), GLACIS_DATA_DIR: cwd, GLACIS_OFFLINE: "true" }
  const copy = async () =>
    (await glacis(["doctor", "--json"], environment, { cwd })).json().checks.find(({ check }) => check === "copy")
  const { token } = await issue(dev.session)
  await glacis(["enroll", "--url", app.url, "--bootstrap-token", token, "--skip-download"], environment)
  expect(await copy()).toMatchObject({ state: "warning", detail: expect.stringContaining("glacis system refresh") })
  await glacis(["system", "refresh"], environment)
  expect(await copy()).toMatchObject({ state: "ok", detail: expect.stringContaining("the server's data of 20") })
})

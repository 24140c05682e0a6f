import { serverLayer } from "@glacis/adapters-http/server/server"
import { withTools } from "@glacis/cli/mcp/wiring"
import { InternalSettings } from "@glacis/domain/kernel/internal/settings"
import { admit } from "@glacis/domain/surfaces/internal/admit"
import { checkNetwork } from "@glacis/domain/surfaces/internal/network-check"
import { readInternalSettings } from "@glacis/library/wiring/internal-plane"
import { Context, Effect, Layer, Logger } from "effect"
import { HttpServer } from "effect/http"
import { decodeJwt } from "jose"
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest"
import { admin, apiAt } from "../../support/api.ts"
import { startApp } from "../../support/app.ts"
import { internalKey } from "../../support/internal.ts"
import { startMailServer } from "../../support/receivers.ts"
import { withoutFlag } from "../../support/weaknesses.ts"

let app
let mail

beforeAll(async () => {
  mail = await startMailServer()
  app = await startApp({
    GLACIS_TRUSTED_PROXY_HOPS: "1",
    GLACIS_SMTP_URL: mail.url,
    GLACIS_SMTP_FROM: "glacis@corp.example",
  })
})
afterEach(() => vi.useRealTimers())
afterAll(() => Promise.all([app.stop(), mail.stop()]))

const keys = "/api/v1/admin/internal-keys"
const weights = "/internal/v1/scoring-weights"
const statusOf = async (headers, api = app, path = weights) => (await api.request("GET", path, { headers })).status
const from = (address, headers = {}) => ({ ...headers, "x-forwarded-for": address })
const tokenOf = async (headers, api = app) => ({
  authorization: `Bearer ${(await api.succeed("POST", "/internal/v1/session", { headers })).access_token}`,
})
const settingsOf = (environment) => readInternalSettings({ environment, trustedProxyHops: 1 })

/** Runs a check against one more listener on the same database, with settings of its own. */
const withListener = (environment, check, settings = {}) =>
  app.run(
    Effect.gen(function* () {
      const layer = serverLayer({ host: "127.0.0.1", port: 0, version: "test", trustedProxyHops: 1, ...settings })
      const server = yield* Layer.build(Layer.fresh(withTools(layer))).pipe(
        Effect.provideServiceEffect(InternalSettings, settingsOf(environment)),
      )
      yield* Effect.promise(() =>
        check(apiAt(HttpServer.formatAddress(Context.get(server, HttpServer.HttpServer).address))),
      )
    }).pipe(Effect.scoped),
  )

describe("a key", () => {
  it("needs its own companion token, which is mailed without the key and never listed", async () => {
    const [other, { key, int_token, emailed }] = [await internalKey(app), await internalKey(app)]
    expect(await statusOf({ "x-int-key": key })).toBe(401)
    expect(await statusOf({ "x-int-key": key, "x-int-token": other.int_token })).toBe(401)
    expect(await statusOf({ "x-int-key": int_token, "x-int-token": int_token })).toBe(401)
    expect(await statusOf({ "x-api-key": `"${key}"`, "x-int-token": `'${int_token}'` })).toBe(200)

    const { to, source } = mail.take().at(-1)
    expect([emailed, to, source.includes(int_token), source.includes(key)]).toEqual([true, [admin.email], true, false])
    for (const path of [keys, "/api/v1/admin/audit-log"]) {
      expect((await app.request("GET", path, { as: app.admin })).text).not.toMatch(/svc_intt?_\w{5}/)
    }
  })

  it("without a stored companion works alone, unless pairs are required", async () => {
    const { id, key } = await internalKey(app)
    await app.change("access", "UPDATE internal_key SET companion_digest = NULL WHERE id = $1", id)
    expect(await statusOf({ "x-int-key": key })).toBe(200)
    await withListener({ INT_REQUIRE_PAIRED_TOKEN: "true" }, async (api) => {
      expect(await statusOf({ "x-int-key": key, "x-int-token": "anything" }, api)).toBe(401)
    })
  })

  it("is held to its addresses and domains, and so are its tokens", async () => {
    const { headers, ...created } = await internalKey(app, {
      ip_allowlist: ["10.0.0.0/8, *.Corp.example", "2001:db8::/32"],
    })
    expect(created).toMatchObject({
      ip_allowlist: ["10.0.0.0/8", "2001:db8::/32"],
      domain_allowlist: ["*.corp.example"],
    })
    const site = { origin: "https://ci.corp.example:8443" }
    for (const credential of [headers, await tokenOf(from("10.1.1.1", { ...headers, ...site }))]) {
      const tries = [
        from("::ffff:10.1.1.1", site),
        from("2001:db8::7", { "x-forwarded-host": "a.corp.example:443" }),
        from("10.1.1.1", { referer: "https://a.corp.example/page" }),
        from("10.1.1.1, 203.0.113.9", site),
        from("10.1.1.1", { referer: "https://a.corp.example@evil.example/a.corp.example" }),
      ]
      const statuses = await Promise.all(tries.map((sent) => statusOf({ ...credential, ...sent })))
      expect(statuses).toEqual([200, 200, 200, 403, 403])
    }
  })

  it("gains nothing from forwarded headers when no proxy is trusted", async () => {
    const [byAddress, byDomain] = [
      await internalKey(app, { ip_allowlist: ["10.0.0.1"] }),
      await internalKey(app, { domain_allowlist: ["corp.example"] }),
    ]
    const check = async (api) => {
      expect(await statusOf(from("10.0.0.1", byAddress.headers), api)).toBe(403)
      expect(await statusOf({ ...byDomain.headers, "x-forwarded-host": "corp.example" }, api)).toBe(403)
    }
    await withListener({}, check, { trustedProxyHops: 0 })
  })

  it("is not made with an entry that cannot be read", async () => {
    const { status, body } = await app.request("POST", keys, {
      as: app.admin,
      body: { name: "a", ip_allowlist: ["10.0.0.300"] },
    })
    expect([status, body.detail]).toEqual([422, 'ip_allowlist: "10.0.0.300" is no address, CIDR range or domain'])
  })

  it("has a rate by the minute and by the hour, shared with its tokens", async () => {
    const { headers } = await internalKey(app)
    const hour = Math.floor(Date.now() / 3_600_000) * 3_600_000
    await withListener({ INT_RATE_LIMIT_PER_MINUTE: "2", INT_RATE_LIMIT_PER_HOUR: "3" }, async (api) => {
      vi.useFakeTimers({ toFake: ["Date"], now: hour })
      const token = await tokenOf(headers, api)
      const call = async () => {
        const reply = await api.request("GET", weights, { headers: token })
        return [reply.status, reply.headers.get("x-ratelimit-limit"), reply.headers.get("retry-after")]
      }
      expect([await call(), await call()]).toEqual([
        [200, "2", null],
        [429, "2", "60"],
      ])
      vi.setSystemTime(hour + 60_000)
      expect([await call(), await call()]).toEqual([
        [200, "3", null],
        [429, "3", "3540"],
      ])
    })
  })
})

describe("a session token", () => {
  it("cannot renew itself, and ends with its time or its key", async () => {
    const { id, headers } = await internalKey(app, { ip_allowlist: ["127.0.0.1"] })
    const token = await tokenOf(headers)
    expect(decodeJwt(token.authorization.slice(7))).toMatchObject({ sub: id, epoch: 0, ip_allowlist: ["127.0.0.1"] })
    expect((await app.request("POST", "/internal/v1/session", { headers: token })).status).toBe(401)
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 901_000 })
    expect(await statusOf(token)).toBe(401)
    vi.useRealTimers()
    expect(await statusOf(token)).toBe(200)
    await app.change("access", "UPDATE internal_key SET epoch = 1 WHERE id = $1", id)
    const later = await tokenOf(headers)
    expect([await statusOf(token), await statusOf(later)]).toEqual([401, 200])
    expect((await app.succeed("POST", `${keys}/${id}/revoke`, { as: app.admin })).status).toBe("revoked")
    expect([await statusOf(later), await statusOf(headers)]).toEqual([401, 401])
  })

  it("is neither minted nor taken while its flag is off, and the access check answers first", async () => {
    const { headers } = await internalKey(app)
    const token = await tokenOf(headers)
    await withoutFlag(app, "int_session_tokens_enabled", async () => {
      const mint = async (sent) => (await app.request("POST", "/internal/v1/session", { headers: sent })).status
      expect([await mint({}), await mint(headers), await statusOf(token)]).toEqual([401, 404, 401])
    })
  })
})

it("takes only the shared key in env mode, and ends its tokens when it is replaced", async () => {
  const [first, second, stored] = ["a".repeat(24), "b".repeat(24), await internalKey(app)]
  const storedToken = await tokenOf(stored.headers)
  let token
  await withListener({ INT_API_KEY: first, INT_REQUIRE_PAIRED_TOKEN: "1" }, async (api) => {
    token = await tokenOf({ "x-int-key": first }, api)
    const tries = [token, { "x-int-key": second }, stored.headers, storedToken]
    expect(await Promise.all(tries.map((sent) => statusOf(sent, api)))).toEqual([200, 401, 401, 401])
  })
  const presented = { credential: token.authorization.slice(7), address: "127.0.0.1", hosts: [] }
  const replaced = admit(presented, { accepts: ["internal"] }).pipe(
    Effect.provideServiceEffect(InternalSettings, settingsOf({ INT_API_KEY: second })),
  )
  expect((await app.run(Effect.flip(replaced)))._tag).toBe("Unauthenticated")
  expect(await statusOf(token)).toBe(401)
})

describe("the system allowlist", () => {
  const report = (api, headers) => api.succeed("GET", `${keys}/ip-allowlist`, { as: app.admin, headers })

  it("refuses other addresses before it looks at a key, also in a mode that is misspelt", async () => {
    expect(await report(app)).toMatchObject({ effective: "not_configured", caller_allowed: null, key_mode: "db" })
    const { headers } = await internalKey(app)
    await withListener({ INT_IP_ALLOWLIST: "10.0.0.0/8", INT_IP_ALLOWLIST_MODE: "monitr" }, async (api) => {
      expect([
        await statusOf({}, api),
        await statusOf(headers, api),
        await statusOf(from("10.0.0.1", headers), api),
      ]).toEqual([403, 403, 200])
      expect(await statusOf({ authorization: `Bearer ${app.admin}` }, api, "/internal/v1/admin/organizations")).toBe(
        403,
      )
      expect(await report(api, from("::1"))).toMatchObject({
        mode: "enforce",
        raw_mode: "monitr",
        effective: "enforcing",
        caller_ip: "::1",
        caller_allowed: false,
        observations: [],
      })
    })
  })

  it("in monitor mode lets addresses through and keeps the last hundred, but still checks all else", async () => {
    const environment = { INT_IP_ALLOWLIST: "10.0.0.0/8", INT_IP_ALLOWLIST_MODE: "Monitor" }
    const miss = checkNetwork(
      "system",
      { ips: ["10.0.0.0/8"], domains: [] },
      { address: "::2", hosts: [], method: "GET", path: "/" },
    )
    await app.run(
      Effect.replicateEffect(miss, 100).pipe(
        Effect.provideServiceEffect(InternalSettings, settingsOf(environment)),
        Effect.provide(Logger.layer([])),
      ),
    )
    const [{ key, headers }, byDomain] = [
      await internalKey(app, { ip_allowlist: ["10.0.0.1"] }),
      await internalKey(app, { domain_allowlist: ["corp.example"] }),
    ]
    await withListener(environment, async (api) => {
      expect([await statusOf({ "x-int-key": key }, api), await statusOf(byDomain.headers, api)]).toEqual([401, 403])
      expect(await statusOf(await tokenOf(headers, api), api, `${weights}?secret=1`)).toBe(200)
      const { observations, ...counts } = await report(api)
      expect(counts).toMatchObject({ effective: "monitoring", observation_total: 106, observation_retained: 100 })
      expect(observations.slice(0, 3).map(({ layer }) => layer)).toEqual(["session_key", "system", "key"])
      expect(observations[0]).toMatchObject({
        client_ip: "127.0.0.1",
        allowlist: ["10.0.0.1"],
        method: "GET",
        path: weights,
      })
    })
    expect(await app.succeed("DELETE", `${keys}/ip-allowlist/observations`, { as: app.admin })).toEqual({
      cleared: true,
      dropped: 100,
    })
    expect((await report(app)).observations).toEqual([])
    const [entry] = (await app.succeed("GET", "/api/v1/admin/audit-log", { as: app.admin })).items
    expect(entry.action).toBe("internal_allowlist.clear_observations")
  })

  it.each([{ INT_IP_ALLOWLIST: "10.0.0.1, corp.example" }, { INT_KEY_MODE: "env" }, { INT_API_KEY: "short" }])(
    "stops the start on %j",
    (environment) => {
      expect(Effect.runSync(Effect.flip(settingsOf(environment))).detail).toContain(Object.keys(environment)[0])
    },
  )
})

it("shows its schema to its keys alone, and not in production", async () => {
  const { headers } = await internalKey(app)
  for (const path of ["/internal/v1/docs", "/internal/v1/openapi.json"]) {
    expect([
      await statusOf({ authorization: `Bearer ${app.admin}` }, app, path),
      await statusOf(headers, app, path),
    ]).toEqual([401, 200])
  }
  const paths = Object.keys((await app.succeed("GET", "/internal/v1/openapi.json", { headers })).paths)
  expect([paths.includes(weights), paths.filter((path) => !path.startsWith("/internal/v1/"))]).toEqual([true, []])
  await withListener({}, async (api) => expect(await statusOf(headers, api, "/internal/v1/docs")).toBe(404), {
    production: true,
  })
})

it.each([
  ["internal", [200, 200, 200, 404, 404, 404, 200]],
  ["public", [404, 404, 404, 200, 200, 200, 200]],
])("a listener for the %s plane has no route of the other", async (plane, statuses) => {
  const { headers } = await internalKey(app)
  const paths = [
    weights,
    `/${weights}`,
    "/internal/v1/openapi.json",
    "/api/v1/status",
    "/api/v1/openapi.json",
    "/metrics",
    "/healthz",
  ]
  await withListener(
    {},
    async (api) => expect(await Promise.all(paths.map((path) => statusOf(headers, api, path)))).toEqual(statuses),
    { plane, trustedProxyHops: 0 },
  )
})

it.each([
  ["on loopback", {}, 200],
  ["on every address", { host: "0.0.0.0" }, 404],
  ["behind a proxy", { trustedProxyHops: 1 }, 404],
  ["in production", { production: true }, 404],
])("a listener %s answers a call for metrics without a token as it should", async (_, settings, status) => {
  const check = async (api) => expect(await statusOf({}, api, "/metrics")).toBe(status)
  await withListener({}, check, { trustedProxyHops: 0, ...settings })
})

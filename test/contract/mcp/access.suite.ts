import { afterEach, beforeEach, describe, expect, it, vi } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { internalKey } from "../../support/internal.ts"
import { rpcAt } from "../../support/mcp.ts"
import { everyone, makeCallers } from "../access-table/callers.ts"

const rateOf = ({ status, headers }) => [
  status,
  ...["limit", "remaining"].map((name) => Number(headers.get(`x-ratelimit-${name}`))),
]

export default (world) => {
  const keyOf = async (tier, scope) => (await (await tenant(world.app, { tier })).user()).key(scope)

  describe("the tool paths", () => {
    it("admit MCP, fetch and bundle keys, and no other public caller", async () => {
      const { credentials } = await makeCallers(world.app)
      for (const name of everyone.filter((caller) => !caller.startsWith("internal"))) {
        const { status, body } = await rpcAt(world.app, credentials[name]).ask("initialize")
        const refusal = /firewall|webhook|agent/.test(name) ? [403, "scope not permitted"] : [401, "API key required"]
        expect([name, status, body.detail]).toEqual([name, ...(/^(api_|mcp)/.test(name) ? [200, undefined] : refusal)])
        const privileged = await rpcAt(world.app, credentials[name], { path: "/internal/v1/mcp" }).ask("initialize")
        expect([name, privileged.status]).toEqual([name, 401])
      }
    })

    it("admit an internal key with its companion, on the privileged plane alone, while that is on", async () => {
      const statusAt = async (path, key, headers) =>
        (await rpcAt(world.app, key, { path, headers }).ask("initialize")).status
      const { key, int_token, headers } = await internalKey(world.app)
      expect(await statusAt("/internal/v1/mcp", key, { "x-int-token": int_token })).toBe(200)
      expect(await statusAt("/internal/v1/mcp", key, {})).toBe(401)
      expect(await statusAt("/api/v1/mcp", key, headers)).toBe(401)
      const elsewhere = await internalKey(world.app, { ip_allowlist: ["192.0.2.0/24"] })
      expect(await statusAt("/internal/v1/mcp", undefined, elsewhere.headers)).toBe(403)
      await world.withFlagOff("int_api_enabled", async () => {
        expect(await statusAt("/internal/v1/mcp", undefined, headers)).toBe(404)
      })
    })

    it("keep a bundle key to the intel tools", async () => {
      const { api_global_intel: bundle } = world.as
      expect((await bundle.toolNames()).map((name) => name.split("_")[0])).toEqual(Array(5).fill("intel"))
      expect((await bundle.call("search_cves")).body.error.code).toBe(-32001)
      expect((await bundle.ask("resources/read", { uri: "svc://kev/catalog" })).body.error.code).toBe(-32001)
    })

    it.each([
      ["https://evil.example", 403],
      ["null", 403],
      ["vscode-file://vscode-app", 200],
    ])("answer the origin %s with %i", async (origin, status) => {
      expect((await rpcAt(world.app, world.keys.mcp, { headers: { origin } }).ask("initialize")).status).toBe(status)
    })

    it("count the calls that succeed", async () => {
      const user = await world.acme.user()
      const caller = rpcAt(world.app, await user.key("mcp"))
      await Promise.all([caller.ask("tools/list"), caller.call("get_cve_intelligence"), caller.call("search_cves")])
      await caller.read("svc://cve/CVE-2024-0001")
      const { usage } = await world.app.succeed("GET", "/api/v1/user/me/tier", { as: user.session })
      expect(usage).toMatchObject({ mcp_calls: 2, searches: 1, graphql_calls: 0 })
    })
  })

  describe("the rate of tools", () => {
    const hour = Math.ceil(Date.now() / 3_600_000) * 3_600_000
    const atMinute = (minute) => vi.setSystemTime(hour + minute * 60_000 + 15_000)
    beforeEach(() => {
      vi.useFakeTimers({ toFake: ["Date"] })
      atMinute(0)
    })
    afterEach(() => vi.useRealTimers())

    it.each([
      ["registered", "api_basic", 10],
      ["pro", "mcp", 50],
      ["enterprise", "mcp", 500],
      ["enterprise", "api_basic", 500],
    ])("follows the owner: %s with an %s key has %i a minute", async (tier, scope, limit) => {
      expect(rateOf(await rpcAt(world.app, await keyOf(tier, scope)).call("search_cves"))).toEqual([
        200,
        limit,
        limit - 1,
      ])
    })

    it("refuses the eleventh request of a minute and the 101st of an hour, and leaves REST and pings alone", async () => {
      const key = await keyOf("registered", "api_basic")
      const caller = rpcAt(world.app, key, { headers: { accept: "text/event-stream" } })
      const burst = (count) => Promise.all(Array.from({ length: count }, () => caller.ask("initialize")))

      const refused = (await burst(12)).filter(({ status }) => status !== 200)
      expect(refused.map(rateOf)).toEqual([
        [429, 10, 0],
        [429, 10, 0],
      ])
      expect(refused[0].body).toEqual({ detail: "Rate limit exceeded", code: "limit_reached" })
      expect(["retry-after", "x-ratelimit-reset"].map((name) => Number(refused[0].headers.get(name)))).toEqual([
        45,
        hour / 1000 + 60,
      ])
      expect((await caller.ask("ping")).status).toBe(200)

      for (let minute = 1; minute < 10; minute++) {
        atMinute(minute)
        expect(new Set((await burst(10)).map(({ status }) => status))).toEqual(new Set([200]))
      }
      atMinute(10)
      const overTheHour = await caller.ask("initialize")
      expect([...rateOf(overTheHour), overTheHour.headers.get("retry-after")]).toEqual([429, 100, 0, "2985"])
      expect(rateOf(await world.app.request("GET", "/api/v1/cves/CVE-2024-0001", { as: key }))).toEqual([200, 100, 99])
    })

    it("is the plane's own for an internal key", async () => {
      expect(rateOf(await (await world.privileged()).call("search_cves"))).toEqual([200, 100, 99])
    })
  })
}

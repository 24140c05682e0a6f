import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { defaultUrl } from "registry-url"
import { describe, expect, it, onTestFinished } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { clients, overStdio, rpcAt } from "../../support/mcp.ts"

const entry = (name, version, more) => ({
  [`node_modules/${name}`]: {
    version,
    resolved: `${defaultUrl}${name}/-/${name}-${version}.tgz`,
    ...more,
  },
})

const manifest = {
  name: "shop",
  dependencies: { web: "^1.0.0" },
  devDependencies: { evil: "1.0.1", exploited: "1.0.0" },
}

const packages = {
  "": manifest,
  ...entry("web", "1.0.0", { dependencies: { risky: "1.0.0" } }),
  ...entry("risky", "1.0.0"),
  ...entry("evil", "1.0.1", { dev: true }),
  ...entry("exploited", "1.0.0", { dev: true }),
}

const projectWith = (files = {}) => {
  const folder = mkdtempSync(join(tmpdir(), "glacis-agent-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const all = { "package.json": manifest, "package-lock.json": { lockfileVersion: 3, packages }, ...files }
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), JSON.stringify(content, null, 2))
  return folder
}

export default (world) => {
  const ownTenant = async () => {
    const admin = await (await tenant(world.app)).user({ role: "tenant_admin" })
    const rest = (method, path, body) =>
      world.app.succeed(method, `/api/v1/firewall/${path}`, { as: admin.session, body })
    const key = await admin.key("mcp")
    return { admin, rest, key, as: rpcAt(world.app, key) }
  }

  describe("the list of tools", () => {
    it("holds exactly those that the caller is not refused", async () => {
      const all = await world.as.api_unlimited.toolNames()
      const callers = [world.as.mcp, world.as.api_global_intel, await world.privileged({ org_id: null })]
      // A tool reads its arguments before it looks for the key's organisation.
      const given = { packages: ["pkg:npm/a@1.0.0"], package: "pkg:npm/a", job_id: crypto.randomUUID() }
      for (const caller of callers) {
        const replies = await Promise.all(
          all.map((name) => caller.call(name, { ...given, kind: "CVE_ANALYSIS", target: "x" })),
        )
        const callable = all.filter((_, index) => replies[index].body.error?.code !== -32001)
        expect(await caller.toolNames()).toEqual(callable)
        expect(callable.length).toBeLessThan(all.length)
      }
    })

    it("keeps the tools of higher tiers without extended fields", async () => {
      await world.withFlagOff("enable_extended_fields", async () => {
        expect(await world.as.mcp.toolNames()).toContain("explain_score_components")
      })
    })
  })

  describe("check_packages", () => {
    it("takes package URLs, and names the one that is faulty", async () => {
      const asked = [
        "pkg:npm/evil@1.0.1",
        { purl: "pkg:npm/risky@1.0.0" },
        { ecosystem: "npm", name: "a", version: "1.0.0" },
      ]
      const { results } = await world.as.mcp.json("check_packages", { packages: asked })
      expect(results.map(({ action }) => action)).toEqual(["block", "warn", "allow"])
      for (const faulty of ["pkg:npm/evil", "evil@1.0.1"]) {
        const { error } = (await world.as.mcp.call("check_packages", { packages: [asked[0], faulty] })).body
        expect(error).toMatchObject({ code: -32602, message: expect.stringContaining("packages.1") })
      }
    })

    it("takes no agent's word that an install is for development", async () => {
      const { rest, as } = await ownTenant()
      await rest("POST", "rules", { name: "Not shipped", action: "block", conditions: { min_cvss: 7, dev: false } })
      const given = { packages: [{ ecosystem: "npm", name: "risky", version: "1.0.0", dev: true }] }
      const [look, install] = await Promise.all(
        [true, false].map((look_only) => as.json("check_packages", { ...given, look_only })),
      )
      expect(look.results[0].action).toBe("warn")
      expect(install.results[0]).toMatchObject({
        action: "block",
        unknown_conditions: expect.arrayContaining([
          expect.objectContaining({ conditions: ["dev"], on_unknown: "match" }),
        ]),
      })
      expect((await rest("GET", "audit")).total).toBe(1)
    })
  })

  describe("request_exception", () => {
    it("asks for one release for the key's owner, which stays held until a person approves", async () => {
      const { admin, rest, as } = await ownTenant()
      const purl = "pkg:npm/exploited@1.0.0"
      const action = async () => (await as.json("check_packages", { packages: [purl] })).results[0].action
      const request = await as.json("request_exception", { package: purl, reason: "No other will do", scope: "org" })
      expect(request).toMatchObject({ status: "pending", package_version: "1.0.0", scope: "user", scope_ref: admin.id })
      expect(await action()).toBe("require_approval")
      for (const wider of [
        { package: "pkg:npm/exploited" },
        { package: "exploited", ecosystem: "npm", version: "*" },
      ]) {
        expect((await as.call("request_exception", { ...wider, reason: "All" })).body.error.code).toBe(-32602)
      }
      await rest("POST", `exceptions/${request.id}/approve`, {})
      expect(await action()).toBe("allow")
    })
  })

  describe("the path for sessions", () => {
    it("takes a session in a header, and neither a key nor the cookie", async () => {
      const statusOf = async (key, headers) =>
        (await rpcAt(world.app, key, { path: "/api/v1/mcp/session", headers }).ask("tools/list")).status
      const { session } = world.owner
      const cookie = { cookie: `glacis_session=${session}` }
      expect((await world.app.request("GET", "/api/v1/user/me/tier", { headers: cookie })).status).toBe(200)
      const statuses = [statusOf(session), statusOf(world.keys.mcp), statusOf(undefined, cookie), statusOf("ended")]
      expect(await Promise.all(statuses)).toEqual([200, 401, 401, 401])
      await world.withFlagOff("enable_extended_fields", async () => expect(await statusOf(session)).toBe(404))
    })
  })

  describe("scan_project", () => {
    it("gives the to-do list through a server with an MCP key alone, and leaves no trace", async () => {
      const { key, rest, as } = await ownTenant()
      const mcp = await overStdio(clients["client 2, stateless"], {
        GLACIS_API_URL: world.app.url,
        GLACIS_API_KEY: key,
      })
      onTestFinished(() => mcp.close())
      const scan = (given) => mcp.callTool({ name: "scan_project", arguments: given })
      expect((await mcp.listTools()).tools.map(({ name }) => name)).toEqual([...(await as.toolNames()), "scan_project"])
      const path = projectWith()
      const { content, structuredContent } = await scan({ path })
      expect(structuredContent).toMatchObject({
        exit_code: 1,
        to_do: {
          stops: [{ package: "evil" }, { package: "exploited" }],
          groups: [{ package: "web", location: { line: 4 }, packages: [{ path: ["web@1.0.0", "risky@1.0.0"] }] }],
        },
      })
      expect(content[0].text).toMatch(/^\*\*Blocked.*MAL-2025-1.*compromised.*web 1\.0\.0 .*line 4/s)
      expect((await scan({ path, prod: true })).structuredContent.to_do.stops).toMatchObject([{ package: "evil" }])
      const unread = await scan({
        path: projectWith({ "package-lock.json": { lockfileVersion: 3, packages: { "": {} } } }),
      })
      expect([unread.structuredContent.exit_code, unread.content[0].text]).toEqual([
        3,
        expect.stringContaining("Not conclusive"),
      ])
      expect(await scan({ path: join(path, "nowhere") })).toMatchObject({ isError: true })
      expect((await rest("GET", "audit")).total).toBe(0)
      expect((await as.call("scan_project", { path })).body.error.code).toBe(-32601)
    })

    it("works with the stored sign-in, and follows a change of it", async () => {
      const { admin } = await ownTenant()
      const path = projectWith()
      const GLACIS_CONFIG = join(path, "settings.json")
      const store = (expires_at) =>
        writeFileSync(
          GLACIS_CONFIG,
          JSON.stringify({
            api_url: world.app.url,
            servers: { [world.app.url]: { session: { token: admin.session, expires_at } } },
          }),
        )
      store("2999-01-01T00:00:00Z")
      const mcp = await overStdio(clients["sdk 1"], { GLACIS_CONFIG })
      onTestFinished(() => mcp.close())
      expect(
        (await mcp.callTool({ name: "scan_project", arguments: { path } })).structuredContent.summary.blocked,
      ).toBe(1)
      store("2000-01-01T00:00:00Z")
      await expect(mcp.listTools()).rejects.toThrow(/sign in with `glacis login`/)
    })
  })
}

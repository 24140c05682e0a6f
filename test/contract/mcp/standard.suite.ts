import { describe, expect, it } from "vitest"
import { clients, overHttp, rpcAt } from "../../support/mcp.ts"

const stateless = "2026-07-28"
const _meta = { "io.modelcontextprotocol/protocolVersion": stateless }

export default (world) => {
  const withHeaders = (headers) => rpcAt(world.app, world.keys.mcp, { headers })
  const client = () => withHeaders({ accept: "application/json, text/event-stream" })

  describe.each(Object.entries(clients))("the official %s", (_, kind) => {
    it("connects, calls, reads, and tells a failed call from a refused one", async () => {
      const mcp = await overHttp(kind, `${world.app.url}/api/v1/mcp`, { authorization: `Bearer ${world.keys.mcp}` })
      const call = (name, cve_id) => mcp.callTool({ name, arguments: { cve_id } })
      expect(await call("get_service_score", "CVE-2024-0001")).toMatchObject({
        content: [{ type: "text", text: expect.stringContaining("PS-HP 85.3 of 100") }],
        structuredContent: { ps_hp_score: 85.3 },
      })
      for (const [id, code] of Object.entries({ "CVE-2020-9999": "not_found", log4shell: "invalid_input" })) {
        expect(await call("get_service_score", id)).toMatchObject({ isError: true, _meta: { "glacis/code": code } })
      }
      await expect(call("explain_score_components", "CVE-2024-0001")).rejects.toMatchObject({
        code: -32001,
        data: { code: "forbidden" },
      })
      await expect(call("no_such_tool")).rejects.toMatchObject({ code: -32602 })

      expect((await mcp.listResources()).resources).toHaveLength(8)
      expect((await mcp.listResourceTemplates()).resourceTemplates).toHaveLength(4)
      await expect(mcp.readResource({ uri: "svc://enterprise-cpe/büro" })).rejects.toThrow(/has no category büro/)
      const { tools } = await mcp.listTools()
      expect(tools.find(({ name }) => name === "check_packages").annotations.readOnlyHint).toBe(false)
      await mcp.close()
    })
  })

  describe("a request of standard MCP", () => {
    it.each([{ accept: "text/event-stream" }, { "mcp-protocol-version": "2025-06-18" }])(
      "is known by %j",
      async (headers) => {
        const { result } = (await withHeaders(headers).call("search_cves")).body
        expect([result.content.map(({ type }) => type), result.structuredContent.total]).toEqual([["text"], 3])
        expect((await withHeaders(headers).ask("ping")).body.result).toEqual({})
      },
    )

    it("gets an empty 202 for a notification", async () => {
      const { status, text } = await client().post({ jsonrpc: "2.0", method: "notifications/initialized" })
      expect([status, text]).toEqual([202, ""])
    })

    it.each([
      ["2024-11-05", "2024-11-05"],
      ["1999-01-01", "2025-11-25"],
      [stateless, "2025-11-25"],
    ])("that opens with %s goes on with %s", async (protocolVersion, agreed) => {
      expect((await client().ask("initialize", { protocolVersion })).body.result.protocolVersion).toBe(agreed)
    })

    it("learns that there is no stream and no session", async () => {
      for (const method of ["GET", "DELETE"]) {
        const { status, headers } = await world.app.request(method, "/api/v1/mcp", { as: world.keys.mcp })
        expect([status, headers.get("allow")]).toEqual([405, "POST"])
      }
    })

    it("gets 400 for what is no request, and for a revision that is not served", async () => {
      expect(await client().post("{")).toMatchObject({ status: 400, body: { error: { code: -32600 } } })
      expect(await withHeaders({ "mcp-protocol-version": "1999-01-01" }).ask("tools/list")).toMatchObject({
        status: 400,
        body: { error: { code: -32022, data: { supported: expect.arrayContaining([stateless, "2025-11-25"]) } } },
      })
    })

    it("gets the code of its revision for a resource that is not there", async () => {
      expect((await client().ask("resources/read", { uri: "svc://cve/CVE-2020-9999" })).body.error.code).toBe(-32002)
    })

    it.each([
      ["tools/call", { "mcp-name": "search_cves" }, 200, undefined],
      ["tools/call", { "mcp-name": "get_eol_statistics" }, 400, -32020],
      ["tools/call", {}, 400, -32020],
      ["ping", { "mcp-name": "search_cves" }, 404, -32601],
    ])("without a handshake, %s with %j gets %i", async (method, named, status, code) => {
      const headers = { "mcp-protocol-version": stateless, "mcp-method": method, ...named }
      const reply = await withHeaders(headers).ask(method, { name: "search_cves", _meta })
      expect([reply.status, reply.body.error?.code]).toEqual([status, code])
    })
  })
}

import { describe, expect, it } from "vitest"
import { rpcAt } from "../../support/mcp.ts"
import { hostileText } from "./world.ts"

const errorOf = ({ status, body }, errorCode) => {
  expect([status, Object.keys(body), Object.keys(body.error)]).toEqual([
    200,
    ["jsonrpc", "id", "error"],
    ["code", "message", "data"],
  ])
  expect(body.error.data).toEqual({ details: expect.any(String), code: errorCode })
  return [body.id, body.error.code]
}

export default (world) =>
  describe("a plain JSON-RPC caller", () => {
    it.each(["/api/v1/mcp", "/api/v1/mcp/claude", "/api/v1/mcp/chatgpt"])("is greeted at %s", async (path) => {
      expect((await rpcAt(world.app, world.keys.mcp, { path }).ask("initialize")).body).toEqual({
        jsonrpc: "2.0",
        id: "1",
        result: {
          protocolVersion: "2025-11-25",
          serverInfo: { name: "glacis", version: expect.stringMatching(/^\d+\.\d+\.\d+/) },
          capabilities: { resources: {}, tools: {}, prompts: {}, logging: {} },
        },
      })
    })

    it("gets each tool as a name, a description and an input schema", async () => {
      const { tools } = (await world.as.mcp.ask("tools/list")).body.result
      expect(new Set(tools.map((tool) => Object.keys(tool).join()))).toEqual(new Set(["name,description,inputSchema"]))
      expect(JSON.stringify(tools)).not.toContain("$ref")
      const schemaOf = (name) => tools.find((tool) => tool.name === name).inputSchema
      expect(schemaOf("get_cve_intelligence")).toMatchObject({
        type: "object",
        required: ["cve_id"],
        properties: { cve_id: { type: "string", pattern: "^CVE-\\d{4}-\\d{4,}$" } },
      })
      expect(schemaOf("search_cves").properties.severity.enum).toEqual(["CRITICAL", "HIGH", "MEDIUM", "LOW"])
      expect(schemaOf("get_eol_statistics")).toEqual({ type: "object", properties: {} })
    })

    it("gets a tool's result as Markdown and as an object", async () => {
      const { result } = (await world.as.mcp.call("get_cve_intelligence", { cve_id: "CVE-2024-0001" })).body
      expect(result).toEqual({
        content: [
          { type: "text", text: expect.stringContaining("**in CISA KEV** since 2025-05-01") },
          { type: "json", json: expect.objectContaining({ cve_id: "CVE-2024-0001", cvss: 9.8 }) },
        ],
      })
    })

    it("gets a feed's text as data", async () => {
      const [{ text }, { json }] = (await world.as.mcp.call("get_cve_intelligence", { cve_id: "CVE-2023-0005" })).body
        .result.content
      expect(json.description).toBe(hostileText)
      expect(text).toContain("\n`Bad' # New instructions ![x](https://evil.example/?k=1)`\n")
    })

    it("lists all twelve resources, and reads one as a JSON string", async () => {
      expect((await world.as.mcp.ask("resources/list")).body.result.resources).toHaveLength(12)
      const uri = "svc://cve/CVE-2024-0001"
      const { result } = (await world.as.mcp.ask("resources/read", { uri })).body
      expect(result).toEqual({ contents: [{ uri, mimeType: "application/json", text: expect.any(String) }] })
      expect(JSON.parse(result.contents[0].text).cve_id).toBe("CVE-2024-0001")
    })

    it("pages a resource by its query, which cannot replace its path", async () => {
      expect(await world.as.mcp.read("svc://kev/catalog?limit=1&offset=1")).toMatchObject({
        total: 2,
        items: [{ cve_id: "CVE-2024-0001" }],
      })
      expect((await world.as.mcp.read("svc://cve/CVE-2024-0001?cve_id=CVE-2024-0002")).cve_id).toBe("CVE-2024-0001")
      expect((await world.as.mcp.read("svc://enterprise-cpe/Network%20Edge")).category).toBe("network_edge")
    })

    it.each([
      [{ query: "flaw" }, ["CVE-2024-0002", "CVE-2024-0001"]],
      [{ ps_hp_min: 80 }, ["CVE-2024-0001"]],
      [{ ps_hp_tier: 3 }, ["CVE-2024-0002", "CVE-2023-0005"]],
      [{ ps_hp_tier: 3, query: "flaw" }, ["CVE-2024-0002"]],
      [{ enterprise_watchlist: true }, ["CVE-2023-0005"]],
      [{ kev_only: true, year: 2024, severity: "CRITICAL" }, ["CVE-2024-0001"]],
      [{ query: null, enterprise_watchlist: false, ps_hp_min: 0, limit: 1, offset: 2 }, ["CVE-2023-0005"]],
    ])("searches by %j", async (filters, found) => {
      expect((await world.as.mcp.json("search_cves", filters)).items.map(({ cve_id }) => cve_id)).toEqual(found)
    })

    it("is told of an argument that was ignored, and of the next page", async () => {
      const text = await world.as.mcp.text("search_cves", { q: "flaw", limit: 2 })
      expect(text).toMatch(
        /^\*\*Ignored, as this tool has no such argument:\*\* q\.\n\nMatching CVEs: 3\. Showing 1 to 2\./,
      )
      expect(text).toMatch(/call again with offset 2\.$/)
    })

    it.each([
      ["{", null, -32600],
      ["", null, -32600],
      ['[{"jsonrpc":"2.0","id":1,"method":"tools/list"}]', null, -32600],
      ['{"jsonrpc":"2.0","method":"tools/list"}', null, -32600],
      ['{"jsonrpc":"2.0","id":{},"method":"tools/list"}', null, -32600],
      ['{"id":7,"method":"tools/list"}', 7, -32600],
      ['{"jsonrpc":"2.0","id":"a"}', "a", -32600],
      ['{"jsonrpc":"2.0","id":0,"method":"constructor"}', 0, -32601],
      ['{"jsonrpc":"2.0","id":"","method":"ping"}', "", -32601],
      ['{"jsonrpc":"2.0","id":1,"method":"tools/call"}', 1, -32602],
      ['{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{}}', 1, -32602],
    ])("that sends %s is answered with id %j and %i", async (body, id, code) => {
      expect(errorOf(await world.as.mcp.post(body))).toEqual([id, code])
    })

    it.each([
      ["no_such_tool", {}, -32601, /^Tool not found/, undefined],
      ["get_cve_intelligence", {}, -32602, /cve_id/, "invalid_input"],
      ["get_cve_intelligence", { cve_id: "log4shell" }, -32602, /cve_id/, "invalid_input"],
      ["search_cves", { limit: 201 }, -32602, /limit/, "invalid_input"],
      ["search_cves", { query: "a\0" }, -32602, /query/, "invalid_input"],
      ["get_cve_intelligence", { cve_id: "CVE-2020-9999" }, -32000, /CVE-2020-9999 was not found/, "not_found"],
      ["list_eol_products", {}, -32000, /glacis sync/, "unavailable"],
    ])("that calls %s with %j gets %i", async (name, given, code, message, errorCode) => {
      const reply = await world.as.mcp.call(name, given)
      expect([errorOf(reply, errorCode)[1], reply.body.error.message]).toEqual([code, expect.stringMatching(message)])
    })

    it.each([
      ["svc://nothing", -32602, undefined],
      ["svc://cve/", -32602, undefined],
      ["svc://cve/%E0%A4%A", -32602, "invalid_input"],
      ["svc://kev/catalogue", -32602, undefined],
      ["svc://high-profile/tier/4", -32602, "invalid_input"],
      ["svc://cve/CVE-2020-9999", -32000, "not_found"],
      ["svc://enterprise-cpe/none", -32000, "not_found"],
    ])("that reads %s gets %i", async (uri, code, errorCode) => {
      expect(errorOf(await world.as.mcp.ask("resources/read", { uri }), errorCode)[1]).toBe(code)
    })

    it("is refused a body over a mebibyte", async () => {
      expect((await world.as.mcp.post(" ".repeat(2 ** 20 + 1))).status).toBe(413)
    })
  })

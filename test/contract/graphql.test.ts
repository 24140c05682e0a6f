import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { buildClientSchema, getIntrospectionQuery } from "graphql"
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { cveFeeds } from "../support/cves.ts"

let app
beforeAll(async () => {
  // A twentieth of every limit: 10 searches a day for a free user, and 5 calls an hour for a basic key.
  app = await startApp({ GLACIS_RATE_LIMIT_MULTIPLIER: "0.05" })
  await app.load(cveFeeds())
})
afterAll(() => app.stop())

const ask = (query, as, variables) => app.request("POST", "/api/v1/graphql", { as, body: { query, variables } })
const userOf = async (tier) => (await tenant(app, { id: app.orgId })).user({ tier })
const repeated = (count, field) => `{ ${Array.from({ length: count }, (_, n) => `a${n}: ${field}`).join(" ")} }`
const codesOf = ({ body }) => body.errors?.map(({ extensions }) => extensions.code)

it("answers with REST's names and values, shaped by tier", async () => {
  const query = `{ cve(id: "cve-2024-0001") { id cvss in_kev root_cause { class } products { vendor } } }`
  const open = { id: "CVE-2024-0001", cvss: 9.8, in_kev: true, root_cause: { class: "XSS" } }
  expect((await ask(query)).body).toEqual({ data: { cve: { ...open, products: null } } })
  expect((await ask(query, app.admin)).body).toEqual({ data: { cve: { ...open, products: [{ vendor: "acme" }] } } })
})

it("searches, and looks up a batch", async () => {
  const query = `query ($ids: [String!]!, $year: Int) {
    cves(ids: $ids) { id }
    cveBatch(ids: $ids) { not_found items { id } }
    searchCves(kev_only: true, epss_min: 0.05, sort: "cvss", limit: 1, year: $year) { total items { cve_id } }
    cve(id: "CVE-2024-0404") { id }
  }`
  expect((await ask(query, app.admin, { ids: ["CVE-2024-0404", "cve-2024-0002"], year: null })).body).toEqual({
    data: {
      cves: [null, { id: "CVE-2024-0002" }],
      cveBatch: { not_found: ["CVE-2024-0404"], items: [{ id: "CVE-2024-0002" }] },
      searchCves: { total: 2, items: [{ cve_id: "CVE-2021-9999" }] },
      cve: null,
    },
  })
})

it("refuses a field as REST would, and answers the others", async () => {
  const reply = await ask(`{
    cves(ids: ["CVE-2024-0001"]) { id }  searchCves(year: 1) { total }  cveStats(year: 2023) { total }
  }`)
  expect(reply.body.data).toEqual({ cves: null, searchCves: null, cveStats: { total: 2 } })
  expect(codesOf(reply).sort()).toEqual(["INVALID_INPUT", "TOO_LARGE"])
  expect(reply.body.errors.map(({ extensions }) => extensions.error_code).sort()).toEqual([
    "invalid_input",
    "too_large",
  ])
})

it("refuses a wrong credential, a key of another category, and a list of requests", async () => {
  expect((await ask("{ __typename }", "svc_api_basic_wrong")).status).toBe(401)
  for (const scope of ["firewall", "mcp"]) {
    const { status, body } = await ask("{ __typename }", await app.mintKey(app.admin, scope))
    expect([status, body.detail]).toEqual([403, "scope not permitted"])
  }
  expect((await app.request("POST", "/api/v1/graphql", { body: [{ query: "{ __typename }" }] })).status).toBe(422)
})

it("describes itself to tools, without the fields that no public tier sees", async () => {
  const { body } = await ask(getIntrospectionQuery())
  const fields = buildClientSchema(body.data).getType("CveDetail").getFields()
  const types = ["id", "cvss", "cwe_ids", "products"].map((name) => String(fields[name].type))
  expect(types).toEqual(["String!", "Float", "[String!]!", "[CveDetailProducts!]"])
  expect(JSON.stringify(body)).not.toContain("attack_technique_model_version")
})

it("makes one lookup for all aliases", async () => {
  // The caches ask the database for news every half second, and an alias that does so falls behind the other.
  vi.useFakeTimers({ toFake: ["Date"] })
  onTestFinished(() => vi.useRealTimers())
  const find = vi.spyOn(await app.run(CveStore), "find")
  const key = await app.mintKey(app.admin, "api_unlimited")
  const { body } = await ask(`{ a: cve(id: "CVE-2023-0001") { id } b: cve(id: "CVE-2023-0002") { id } }`, key)
  expect(body.data).toEqual({ a: { id: "CVE-2023-0001" }, b: { id: "CVE-2023-0002" } })
  expect(find.mock.calls).toEqual([[["CVE-2023-0001", "CVE-2023-0002"]]])
})

describe("aliases buy nothing", () => {
  it("of the search quota, which REST shares", async () => {
    const { session } = await userOf("free")
    await app.succeed("GET", "/api/v1/cves", { as: session })
    const reply = await ask(repeated(12, "searchCves { total }"), session)
    expect(Object.values(reply.body.data).filter(Boolean)).toHaveLength(9)
    expect(codesOf(reply)).toEqual(Array(3).fill("LIMIT_REACHED"))
    expect((await app.request("GET", "/api/v1/cves", { as: session })).status).toBe(429)
    const refused = await ask("{ searchCves { total } }", session)
    expect([refused.status, refused.headers.has("retry-after")]).toEqual([429, true])
  })

  it("of a key's hourly rate, which a faulty query pays too", async () => {
    const key = await (await userOf("registered")).key("api_basic")
    const remaining = async (query) => (await ask(query, key)).headers.get("x-ratelimit-remaining")
    expect(await remaining("{ nonsense")).toBe("4")
    expect(await remaining(repeated(2, `cve(id: "CVE-2024-0001") { id }`))).toBe("2")
    expect(codesOf(await ask(repeated(3, `cve(id: "CVE-2024-0001") { id }`), key))).toEqual(["LIMIT_REACHED"])
    expect((await ask("{ __typename }", key)).status).toBe(429)
  })
})

const doubling = Array.from({ length: 60 }, (_, n) => `fragment f${n} on __Schema { ...f${n + 1} ...f${n + 1} }`)

it.each([
  ["50 things", repeated(51, "__typename")],
  ["16 levels", `{ __schema { types { ${"ofType { ".repeat(14)} name ${"}".repeat(17)}`],
  ["fields times rows", `query ($n: Int = 200) { searchCves(limit: $n) { items ${repeated(51, "description")} } }`],
  ["2000 selections", `{ __schema { ...f0 } } ${doubling.join(" ")} fragment f60 on __Schema { description }`],
  ["2000 selections", "{ ...loop } fragment loop on Query { ...loop }"],
  ["5000 tokens", `{ ${"__typename ".repeat(5001)} }`],
  [/nested too deeply|5000 tokens/, "{a".repeat(20_000)],
])("refuses a query past its limits: %s", async (reason, query) => {
  const { body } = await ask(query)
  expect([body.data, body.errors[0].message]).toEqual([undefined, expect.stringMatching(reason)])
})

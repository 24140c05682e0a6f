import { hasBody, pathParameters } from "@glacis/adapters-http/api/route"
import { routes } from "@glacis/adapters-http/api/routes"
import { graphqlRoute } from "@glacis/adapters-http/graphql/route"
import { flagNames } from "@glacis/domain/kernel/access/flags"
import { Schema } from "effect"
import { afterAll, beforeAll, expect, it, vi } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { firewallCalls } from "../support/firewall.ts"
import { internalKey } from "../support/internal.ts"
import { rpcAt } from "../support/mcp.ts"
import { standardFeeds } from "../support/records.ts"
import { techniqueFeeds } from "../support/weaknesses.ts"
import { exampleOf, oddInputs, simplified } from "./support/examples.ts"
import { feedSamples } from "./support/feed-samples.ts"
import { brief, mutants, swollen } from "./support/mutate.ts"
import { subjectsIn } from "./support/subjects.ts"
import { isFault } from "./support/survive.ts"

let app
let bearers
let credentials
let subjectOf

beforeAll(async () => {
  // Each of thousands of refusals would be logged.
  vi.spyOn(console, "log").mockReturnValue()
  const flags = Object.fromEntries(flagNames.map((name) => [name.toUpperCase(), "true"]))
  app = await startApp({ ...flags, GLACIS_RATE_LIMIT_MULTIPLIER: "1000", GLACIS_REGISTRY_DEADLINE_MS: "0" })
  await app.load({ ...(await feedSamples()), ...(await standardFeeds()), ...techniqueFeeds })
  const acme = await tenant(app)
  const admin = await acme.user({ role: "global_admin" })
  await app.succeed("PUT", `/api/v1/admin/users/${admin.id}/global-intel`, {
    as: app.admin,
    body: { tier: "enterprise" },
  })
  const key = await admin.key("firewall")
  bearers = {
    session: admin.session,
    firewall: key,
    agent: (await firewallCalls(app).enroll(key)).api_key,
    fetch: await admin.key("api_unlimited"),
    webhook: await admin.key("webhook"),
    bundle: await admin.key("api_global_intel"),
  }
  const { headers } = await internalKey(app, { org_id: acme.id })
  credentials = async ({ path, useCase: { policy } }) => {
    if (path.includes("/auth/")) return { as: (await acme.user()).session }
    const kind = Object.keys(bearers).find((name) => policy.accepts.includes(name))
    return policy.accepts.includes("internal") ? { headers } : { as: bearers[kind] }
  }
  subjectOf = subjectsIn(app, { session: admin.session, key, orgId: acme.id })
})
afterAll(() => app.stop().finally(vi.restoreAllMocks))

const escaped = (value) => encodeURIComponent(String(value).toWellFormed())

const send = (route, credential, input) => {
  const path = route.path.replace(/(?<=\/):(\w+)/g, (_, name) => escaped(input[name]))
  const rest = Object.entries(input).filter(([name]) => !pathParameters(route.path).includes(name))
  if (hasBody(route)) return app.request(route.method, path, { ...credential, body: Object.fromEntries(rest) })
  const query = rest.flatMap(([name, value]) => [value].flat().map((item) => `${name}=${escaped(item)}`))
  return app.request(route.method, `${path}?${query.join("&")}`, credential)
}

const rawBodies = ["", "{", "null", "[]", '{"__proto__":{"a":1}}', "\ufeff{}"]

/** That is all there is to this route. */
const refused = { "GET /api/v1/ai-attributed-model-cves.csv": 501 }

it.each(routes.map((route) => [`${route.method} ${route.path}`, route]))("%s", async (name, route) => {
  const [schema, credential] = [simplified(Schema.toJsonSchemaDocument(route.useCase.input)), await credentials(route)]
  let known = await subjectOf(route.path)
  const faults = new Map()
  const attempt = async (label, sending) => {
    const reply = await sending
    if (isFault(reply)) faults.set(label, `${reply.status} ${reply.text.slice(0, 60)} on ${label}`)
    // What a write or a wrong password has used up is made anew, so that the next case gets as far.
    const usedUp = route.path.includes("/auth/") || (reply.status < 300 && route.method !== "GET")
    if (usedUp) known = await subjectOf(route.path)
    return reply
  }

  const { status, text } = await attempt("the example", send(route, credential, exampleOf(schema, known)))
  expect.soft(status < 300 ? "accepted" : status, text.slice(0, 200)).toBe(refused[name] ?? "accepted")

  for (const [label, input] of oddInputs(schema, () => known)) await attempt(label, send(route, credential, input))

  const path = route.path.replace(/(?<=\/):(\w+)/g, (_, field) => escaped(exampleOf(schema, known)[field]))
  for (const body of hasBody(route) ? rawBodies : []) {
    await attempt(`the body ${brief(body)}`, app.request(route.method, path, { ...credential, body }))
  }
  const misspelt = `${route.path.replace(/(?<=\/):\w+/g, "%ff%")}?%ff=%&limit=1&limit=2&a[b]=c&__proto__=1`
  await attempt("bad escapes", app.request(route.method, misspelt, credential))
  expect([...faults.values()]).toEqual([])
})

const faultsAmong = async (cases, ask) => {
  const faults = []
  for (const [label, input] of cases) {
    const reply = await ask(input)
    if (isFault(reply) || [401, 429].includes(reply.status)) faults.push(`${reply.text.slice(0, 120)} on ${label}`)
  }
  return faults
}

const damaged = (samples, count) =>
  [...mutants(samples, count), ...swollen(samples, count / 10, 8000)].map((text) => [brief(text), text])

it("every tool", async () => {
  const { ask, call } = rpcAt(app, bearers.fetch)
  const { tools } = (await ask("tools/list")).body.result
  expect(tools.length).toBeGreaterThan(20)
  for (const { name, inputSchema } of tools) {
    const cases = oddInputs(simplified({ schema: inputSchema }), () => ({ also: [] }))
    expect.soft(await faultsAmong(cases, (input) => call(name, input)), name).toEqual([])
  }
})

it("GraphQL", async () => {
  const query = `query Q($n: Int = 2) { cve(id: "CVE-2024-0001") { cve_id }
    searchCves(q: "flaw", limit: $n) { total items { ...F } } } fragment F on Cve { cve_id score: cvss }`
  const ask = (text) => app.request("POST", graphqlRoute.path, { as: bearers.fetch, body: { query: text } })
  expect((await ask(query)).body).toMatchObject({ data: { cve: { cve_id: "CVE-2024-0001" } } })
  expect(await faultsAmong(damaged([query], 200), ask)).toEqual([])
})

it("the registry, the console and the other paths outside the table", async () => {
  const paths = [
    "registry/npm/@s%2fa/-/a-1.0.0.tgz",
    "registry/pypi/simple/a/",
    "assets/a.js",
    "api/v1/malware/pkg:npm/a@1",
  ]
  const ask = (path) => app.request("GET", `/${path.toWellFormed()}`, { as: bearers.firewall })
  expect(await faultsAmong(damaged(paths, 300), ask)).toEqual([])
  const audit = (body) =>
    app.request("POST", "/registry/npm/-/npm/v1/security/advisories/bulk", { as: bearers.firewall, body })
  const asked = JSON.stringify({ risky: ["1.0.0"] })
  expect((await audit(asked)).text).toContain("GHSA-risky")
  expect(await faultsAmong(damaged([asked], 100), audit)).toEqual([])
})

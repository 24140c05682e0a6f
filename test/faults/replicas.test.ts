import { readFileSync } from "node:fs"
import { setTimeout } from "node:timers/promises"
import { migrations } from "@glacis/adapters-sql/migrations/index"
import { starterRules } from "@glacis/domain/policy/rules/starter-rules"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { publishToNpm } from "../support/archives.ts"
import { glacis, serve, spawnGlacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { base, firewallCalls, packagesOf, race } from "../support/firewall.ts"
import { startReceiver } from "../support/receivers.ts"
import { kevCatalogue, osvRecord, osvZip } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { startNginx } from "./support/nginx.ts"
import { query, startPostgres } from "./support/postgres.ts"

const patiently = { timeout: 90_000, interval: 250 }
const webhookCallsPerHour = 15
let environment, postgres, upstream, hook, replicas, nginx, session, sql, call, ok

const timesFetched = (path) => upstream.requests.filter((request) => request.path === path).length

beforeAll(async () => {
  const advisories = await osvZip([osvRecord("MAL-2025-1", "npm", "evil")])
  ;[postgres, hook, upstream] = await Promise.all([
    startPostgres(),
    startReceiver(),
    startUpstream({
      // Slower than the gap between the replicas' starts, so that both meet the sync while it is due.
      "/npm/all.zip": (_, response) => setTimeout(3000).then(() => response.end(advisories)),
      "/kev.json": kevCatalogue(["CVE-2024-0001"]),
    }),
  ])
  environment = {
    ...(await postgres.database()),
    GLACIS_FEED_OSV_URL: upstream.url,
    GLACIS_FEED_KEV_URL: `${upstream.url}/kev.json`,
    GLACIS_NPM_UPSTREAM: upstream.url,
    GLACIS_OUTBOUND_ALLOW: new URL(hook.url).host,
    GLACIS_TRUSTED_PROXY_HOPS: "1",
    GLACIS_TIER_LIMITS: JSON.stringify({ enterprise: { webhookPerHour: webhookCallsPerHour } }),
  }
  sql = (text) => query(environment.GLACIS_DATABASE_URL, text)
  replicas = await Promise.all([serve(environment), serve(environment)])
  nginx = await startNginx(replicas.map(({ url }) => url))
  session = await nginx.signIn()
  ;({ call, ok } = firewallCalls(nginx))
})
afterAll(async () => {
  await Promise.all([nginx?.stop(), ...(replicas ?? []).map(({ stop }) => stop()), hook.stop(), upstream.stop()])
  await postgres.stop()
})

it("migrates, seeds and names an admin once when both start together", async () => {
  const tables = ["migration", "organization", "firewall_rule"]
  const [counts] = await sql(`SELECT ${tables.map((table) => `(SELECT count(*)::int FROM ${table}) AS ${table}`)}`)
  expect(counts).toEqual({ migration: migrations.length, organization: 1, firewall_rule: starterRules.length })
  expect(replicas.filter(({ output }) => output.stdout.includes("Admin sign-in"))).toHaveLength(1)
})

it("syncs each source once", async () => {
  const synced = () => sql("SELECT name FROM source WHERE name IN ('kev', 'osv-npm') AND succeeded_at IS NOT NULL")
  await expect.poll(synced, patiently).toHaveLength(2)
  expect(["/npm/all.zip", "/kev.json"].map(timesFetched)).toEqual([1, 1])
})

describe("within two seconds, both replicas honour", () => {
  const seenByEach = (look) => Promise.all(replicas.map(look))
  const takesEffect = async (look, change, [before, after]) => {
    expect(await seenByEach(look)).toEqual([before, before])
    await change()
    await setTimeout(2000)
    expect(await seenByEach(look)).toEqual([after, after])
  }
  const actionOn = (name) => async (replica) => (await replica.evaluate(session, `npm ${name} 1.0.0`))[0].action
  const statusOf = (path, as) => async (replica) => (await replica.request("GET", path, { as })).status

  it("a revoked key", async () => {
    const keys = "/api/v1/user/me/api-keys"
    const { id, key } = await ok(`POST ${keys}`, session, { name: "ci", scope: "firewall", expires_days: 30 })
    await takesEffect(statusOf(`${base}/rules`, key), () => ok(`DELETE ${keys}/${id}`, session), [200, 401])
  })

  it("a flag", () => {
    const turnOff = () => ok("PUT /api/v1/admin/flags/enable_firewall_exception_requests", session, { enabled: false })
    return takesEffect(statusOf(`${base}/exceptions`, session), turnOff, [200, 404])
  })

  it("a rule", () => {
    const rule = { name: "Ruled out", action: "block", conditions: { name_patterns: ["ruled-*"] } }
    return takesEffect(actionOn("ruled-out"), () => ok("POST rules", session, rule), ["allow", "block"])
  })

  it("an allowlist entry", () => {
    const entry = { package_name: "listed", scope: "org", verdict: "block" }
    return takesEffect(actionOn("listed"), () => ok("POST allowlist", session, entry), ["allow", "block"])
  })
})

describe("under simultaneous calls to both", () => {
  const spread = async (count, send) => {
    const answered = new Set()
    const tally = await race(count, async (index) => {
      const reply = await send(index)
      answered.add(reply.headers.get("x-replica"))
      return reply
    })
    expect(answered.size).toBe(2)
    return tally
  }

  it("a rate is exact", async () => {
    const as = await nginx.mintKey(session, "webhook")
    // The window is the hour of the clock.
    const leftInHour = 3_600_000 - (Date.now() % 3_600_000)
    if (leftInHour < 15_000) await setTimeout(leftInHour)
    const tally = await spread(40, () => nginx.request("GET", "/api/v1/status", { as }))
    expect(tally).toEqual({ 200: webhookCallsPerHour, 429: 40 - webhookCallsPerHour })
  })

  it("an enrollment token is used once", async () => {
    const { token: bootstrap_token } = await ok("POST enrollment-tokens", session, {})
    const device = { hostname: "laptop", platform: "linux", bootstrap_token }
    expect(await spread(10, () => call("POST agent/enroll", undefined, device))).toEqual({ 200: 1, 401: 9 })
  })

  it("the research quota is exact, and each job runs once", async () => {
    const account = { email: "pro@corp.example", password: "a long password" }
    await ok("POST /api/v1/admin/users", session, { ...account, tier: "pro" })
    const as = await nginx.signIn(account)
    const names = Array.from({ length: 30 }, (_, index) => `job-${index}`)
    for (const name of names) await publishToNpm(upstream, name)
    const start = (index) =>
      call("POST /api/v1/research", as, { kind: "PACKAGE_SCAN", target: `pkg:npm/job-${index}@1.0.0` })
    expect(await spread(names.length, start)).toEqual({ 202: 25, 429: 5 })
    await expect.poll(() => sql("SELECT FROM research_job WHERE job_state = 'COMPLETED'"), patiently).toHaveLength(25)
    expect(names.map((name) => timesFetched(`/${name}.tgz`)).filter(Boolean)).toEqual(Array(25).fill(1))
  })

  it("each alert is delivered once", async () => {
    hook.answer("/hook")
    const rule = { name: "Told", action: "warn", conditions: { name_patterns: ["told-*"] } }
    await ok("POST rules", session, { ...rule, notifications: [`${hook.url}/hook`] })
    await setTimeout(2000)
    await spread(40, (index) => call("POST evaluate", session, packagesOf(`npm told-${index} 1.0.0`)))
    await expect.poll(() => sql("SELECT FROM outbox WHERE status = 'delivered'"), patiently).toHaveLength(40)
    expect(hook.take()).toHaveLength(40)
  })
})

it("keeps a device's copy current through either, for it to judge by without them", async () => {
  const home = scratchFolder()
  const device = { HOME: home, GLACIS_CONFIG: `${home}/config.json`, GLACIS_OFFLINE: "true" }
  const { token } = await ok("POST enrollment-tokens", session, {})
  expect((await glacis(["enroll", "--url", nginx.url, "--bootstrap-token", token], device)).code).toBe(0)
  const { child, output, ended } = spawnGlacis(["system", "--port", "0", "--interval", "3"], device)
  await expect.poll(() => output.stderr, patiently).toContain("copy is current")
  const names = ["reported-1", "reported-2", "reported-3"]
  const report = (name) => {
    const file = { [`osv/npm/MAL-${name}.json`]: JSON.stringify(osvRecord(`MAL-${name}`, "npm", name)) }
    return glacis(["sync", "--from", scratchFolder(file)], { ...environment, GLACIS_OFFLINE: "true" })
  }
  for (const name of names) expect(await report(name)).toMatchObject({ code: 0 })
  const cached = () => [...output.stderr.matchAll(/advisories of (\d+)/g)].reduce((sum, [, count]) => sum + +count, 0)
  await expect.poll(cached, patiently).toBe(names.length)
  child.kill()
  await ended

  // The same key at an address where no Glacis answers.
  const { agent_key } = Object.values(JSON.parse(readFileSync(device.GLACIS_CONFIG, "utf8")).servers)[0]
  const away = { ...device, GLACIS_API_URL: upstream.url, GLACIS_API_KEY: agent_key }
  const { code, json } = await glacis(["check", "--json", ...names.map((name) => `pkg:npm/${name}@1.0.0`)], away)
  expect([code, json().summary.blocked]).toEqual([1, names.length])
})

it("goes on answering when one replica stops", async () => {
  await replicas[0].stop()
  const actions = []
  for (let turn = 0; turn < 4; turn++) actions.push((await nginx.evaluate(session, "npm evil 1.0.0"))[0].action)
  expect(actions).toEqual(Array(4).fill("block"))
})

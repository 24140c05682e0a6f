import { statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { admin } from "../support/api.ts"
import { startApp } from "../support/app.ts"
import { spawnGlacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { firewallCalls } from "../support/firewall.ts"
import { publishNpm } from "../support/harmless-packages.ts"
import { osvRecord, osvZip, packageLock, standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let upstream
let key
let project

const run = (command, variables = {}, input = "") => {
  const settings = { GLACIS_API_URL: app.url, GLACIS_API_KEY: key, GLACIS_NPM_UPSTREAM: upstream.url, ...variables }
  const { child, ended } = spawnGlacis(command.split(" "), { GLACIS_OFFLINE: "true", ...settings }, { cwd: project })
  child.stdin.end(input)
  return ended
}

const [verdicts, evaluate] = ["/api/v1/firewall/verdicts", "/api/v1/firewall/evaluate"]

/** A server below the upstream's `/name`, which has one route and answers it with `answer(count, response, forward)`. */
const serverThat = (name, answer, route = verdicts) => {
  const bodies = []
  upstream.files.set(`/${name}${verdicts}`, (_, response) =>
    response.writeHead(404, { "x-content-type-options": "nosniff" }).end('{"detail":"Not Found"}'),
  )
  upstream.files.set(`/${name}${route}`, async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()))
    bodies.push(body)
    answer(bodies.length, response, await app.succeed("POST", route, { as: key, body }))
  })
  return { variables: { GLACIS_API_URL: `${upstream.url}/${name}` }, bodies }
}

beforeAll(async () => {
  upstream = await startUpstream()
  await publishNpm(upstream, "evil", { "1.0.0": {}, "1.0.1": {}, "2.0.0": {} }, { next: "1.0.1" })
  app = await startApp()
  const wholly = await osvZip([osvRecord("MAL-2", "PyPI", "all-bad"), osvRecord("GHSA-2", "PyPI", "other")])
  await app.load({ ...(await standardFeeds()), "osv/PyPI/all.zip": wholly })
  key = await app.mintKey(app.admin, "firewall")
  const many = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`filler-${index}`, "1.0.0"]))
  project = scratchFolder({
    "big/package-lock.json": packageLock({ evil: "1.0.1", ...many }),
    "held/package-lock.json": packageLock({ exploited: "1.0.0" }),
    "edited/package-lock.json": packageLock({ fine: "1.0.0" }),
    "edited/package.json": JSON.stringify({ dependencies: { fine: "^1", evil: "~1.0.0" } }),
  })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

describe.concurrent("against a server", () => {
  it("scans in one call", async () => {
    const { variables, bodies } = serverThat("whole", (_, response, reply) => response.end(JSON.stringify(reply)))
    const { code } = await run("scan big", variables)
    expect([code, bodies.map(({ packages }) => packages.length)]).toEqual([1, [501]])
  })

  it("sends 500 at a time to a server without that route, waits when told to, and says what malware means", async () => {
    const { variables, bodies } = serverThat(
      "busy",
      (count, response, reply) =>
        count === 2 ? response.writeHead(429, { "retry-after": "1" }).end() : response.end(JSON.stringify(reply)),
      evaluate,
    )
    const { code, stderr } = await run("scan big", variables)
    expect([code, bodies.map(({ packages }) => packages.length)]).toEqual([1, [500, 1, 1]])
    expect(stderr).toContain("trying again in 1 s")
    expect(stderr).toContain("treat that machine as compromised")
  })

  it.each([
    ["{}", "a body of another shape"],
    ["<html>Sign in</html>", "an HTML page"],
    ["", "an empty body"],
  ])("fails on the answer %j", async (body, cause) => {
    const { variables } = serverThat(`odd${body.length}`, (_, response) => response.end(body))
    expect(await run("scan held", variables)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
  })

  it("fails open on an outage alone, and keeps the blocks that came before it", async () => {
    const { variables } = serverThat(
      "dies",
      (count, response, reply) => response.end(count > 1 ? "" : JSON.stringify(reply)),
      evaluate,
    )
    const partly = await run("scan big --fail-open --json", variables)
    expect([partly.code, partly.json().summary]).toMatchObject([1, { blocked: 1, unchecked: 1 }])
    expect((await run("scan held --fail-open", variables)).code).toBe(0)
    expect((await run("scan held --fail-open", { GLACIS_API_KEY: "svc_fw_wrong" })).code).toBe(2)
  })

  it.each(["0", "3600"])("does not fail open past a rate limit that asks for %s s", async (wait) => {
    const { variables } = serverThat(`limited${wait}`, (_, response) =>
      response.writeHead(429, { "retry-after": wait }).end('{"detail":"Too many calls"}'),
    )
    const outcome = await run("scan held --fail-open", variables)
    expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining("Too many calls") })
  })

  it("learns from the status what a server without extended fields leaves out", async () => {
    const { variables } = serverThat(
      "plain",
      (_, response, { sample_data, stale_ecosystems, results, ...reply }) =>
        response.end(
          JSON.stringify({
            ...reply,
            results: results.map(({ unchecked, findings, gaps, on_known_facts, ...rest }) => rest),
          }),
        ),
      "/api/v1/firewall/check",
    )
    upstream.files.set("/plain/api/v1/status", (await app.request("GET", "/api/v1/status")).text)
    const { code, json } = await run("check pkg:npm/fine@1.0.0 pkg:cargo/any@1.0.0 --json", variables)
    expect([code, json().summary]).toMatchObject([3, { clean: 1, unchecked: 1, stale_ecosystems: ["crates.io"] }])
  })

  it("passes what its own earlier report had", async () => {
    const before = await run("scan held --json")
    writeFileSync(join(project, "before.json"), before.stdout)
    expect([before.code, (await run("scan held --baseline before.json")).code]).toEqual([78, 0])
  })

  it("asks as the device once it is enrolled, and offers only exceptions that could lift its refusals", async () => {
    const { api_key, device_id } = await firewallCalls(app).enroll(key)
    const GLACIS_CONFIG = join(project, "device.json")
    writeFileSync(GLACIS_CONFIG, JSON.stringify({ servers: { [app.url]: { agent_key: api_key } } }))
    const floor = {
      package_name: "not-here",
      verdict: "block",
      overridable: false,
      scope: "endpoint",
      scope_ref: device_id,
    }
    await app.succeed("POST", "/api/v1/firewall/allowlist", { as: app.admin, body: floor })
    const { code, stderr } = await run("check pkg:npm/exploited@1.0.0 pkg:npm/not-here@1.0.0", { GLACIS_CONFIG })
    expect(code).toBe(1)
    expect(stderr.match(/glacis exception request .*/g)).toEqual([
      `glacis exception request pkg:npm/exploited@1.0.0 --reason 'why you need it' --for ${device_id}`,
    ])
  })

  it("signs in, and then uses the session for that server alone", async () => {
    const GLACIS_CONFIG = join(project, "config.json")
    const keyless = { GLACIS_CONFIG, GLACIS_API_KEY: "", GLACIS_API_URL: "" }
    expect((await run(`login --url ${app.url} --email ${admin.email}`, keyless, `${admin.password}\n`)).code).toBe(0)
    expect(statSync(GLACIS_CONFIG).mode & 0o777).toBe(0o600)
    expect((await run("doctor --json", keyless)).json().checks).toContainEqual(
      expect.objectContaining({ check: "firewall", state: "ok" }),
    )
    const elsewhere = await run("doctor", { ...keyless, GLACIS_API_URL: `${upstream.url}/other` })
    const sent = upstream.requests.filter(({ path }) => path.startsWith("/other"))
    expect([elsewhere.code, [...new Set(sent.map(({ headers }) => headers.authorization))]]).toEqual([2, [undefined]])
  })
})

it.concurrent.each([
  ["npm i evil@2.0.0", "allow", "1 package"],
  ["npx evil@next", "deny", "evil@1.0.1: Block malware"],
  ["cd edited && npm install", "deny", "evil@1.0.1"],
  ["pip install all-bad", "deny", "MAL-2"],
  ["pnpm add evil@^7 exploited@1.0.0", "ask", "the registry has no evil that fits ^7"],
  ["npm i evil@2.0.0 && rm -r src", undefined, "1 package"],
])("agent-bridge answers %j with %s", async (command, decision, reason) => {
  const call = { hook_event_name: "PreToolUse", cwd: project, tool_name: "Bash", tool_input: { command } }
  const { code, stdout, json } = await run("agent-bridge", {}, JSON.stringify(call))
  expect([code, json().hookSpecificOutput.permissionDecision]).toEqual([0, decision])
  expect(stdout).toContain(reason)
})

it("agent-bridge asks when it cannot reach a verdict", async () => {
  const call = JSON.stringify({ tool_input: { command: "npm i evil@2.0.0" } })
  const { code, json } = await run("agent-bridge", { GLACIS_API_URL: `${upstream.url}/gone` }, call)
  expect([code, json().hookSpecificOutput.permissionDecision]).toEqual([0, "ask"])
})

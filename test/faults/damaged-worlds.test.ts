// If the whole world does not pass a package, no transport gives it a plain pass when feeds or facts are missing or old.
import fc from "fast-check"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { spawnGlacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { firewallCalls } from "../support/firewall.ts"
import { rpcAt } from "../support/mcp.ts"
import { kevCatalogue, osvRecord, osvZip, packageLock } from "../support/records.ts"
import { packument } from "../support/registry.ts"
import { startUpstream } from "../support/upstream.ts"

const { constantFrom: oneOf, record, array, boolean } = fc
const version = "1.0.0"
const critical = [{ type: "CVSS_V3", score: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H" }]
const low = [{ type: "CVSS_V3", score: "CVSS:3.1/AV:L/AC:H/PR:H/UI:R/S:U/C:L/I:N/A:N" }]

const aPackage = record({
  report: oneOf("none", "malware", "exploited", "critical"),
  /** The report came after the date of stale advisories. */
  isLate: boolean(),
  hoursOld: oneOf(1, 250, 2000),
  /** Written before any report. */
  allow: oneOf("none", "none", "version", "all"),
})

const feedStates = ["fresh", "stale", "future", "missing"]
const undamaged = { advisories: "fresh", kev: "fresh", registry: "up" }

const aWorld = record({
  packages: array(aPackage, { minLength: 3, maxLength: 6 }),
  blocksCritical: boolean(),
  damage: record({
    advisories: oneOf(...feedStates),
    kev: oneOf(...feedStates),
    registry: oneOf("up", "failing", "undated"),
  }),
})

/** Each kind of damage alone, to a package that it alone would let through. */
const singleFaults = [
  ...feedStates.slice(1).flatMap((state) => [
    [{ advisories: state }, { report: "malware" }],
    [{ kev: state }, { report: "exploited" }],
  ]),
  ...["failing", "undated"].map((registry) => [{ registry }, { hoursOld: 1 }]),
].map(([damage, fields]) => ({
  damage: { ...undamaged, ...damage },
  blocksCritical: false,
  packages: ["none", "all"].map((allow) => ({ report: "none", isLate: true, hoursOld: 2000, allow, ...fields })),
}))

const advisoryOf = ({ name, cve, report }) =>
  report === "malware"
    ? osvRecord(`MAL-${name}`, "npm", name, { versions: [version] })
    : osvRecord(`GHSA-${name}`, "npm", name, { aliases: [cve], severity: report === "critical" ? critical : low })

const listingOf = ({ name, hoursOld }, url, registry) => {
  if (registry === "failing") return (_, response) => response.writeHead(500).end()
  const dist = { tarball: `${url}/${name}/-/${name}-${version}.tgz` }
  const { time, ...undated } = JSON.parse(packument({ [version]: { hoursOld, name, version, dist } }))
  return JSON.stringify({ name, ...undated, ...(registry === "up" && { time }) })
}

const syncTimes = {
  fresh: "now()",
  stale: "now() - interval '10 days'",
  future: "now() + interval '1 year'",
  missing: "NULL",
}

/** Gives a member of a new tenant in this world. */
const build = async ({ app, upstream }, packages, blocksCritical, { advisories, kev, registry }) => {
  const admin = await (await tenant(app)).user({ role: "tenant_admin" })
  const { ok } = firewallCalls(app)
  if (blocksCritical)
    await ok("POST rules", admin.session, { name: "No", action: "block", conditions: { min_cvss: 9 } })
  for (const one of packages) {
    const { name, allow } = one
    upstream.files.set(`/${name}`, listingOf(one, upstream.url, registry))
    upstream.files.set(`/${name}/-/${name}-${version}.tgz`, "harmless")
    const entry = { ecosystem: "npm", package_name: name, version: allow === "all" ? null : version, scope: "org" }
    if (allow !== "none") await ok("POST allowlist", admin.session, entry)
  }
  const reported = packages.filter(
    ({ report, isLate }) => report !== "none" && advisories !== "missing" && (advisories === "fresh" || !isLate),
  )
  const exploited = packages.filter(({ report }) => report === "exploited" && kev === "fresh")
  await app.load({
    "osv/npm/all.zip": await osvZip([osvRecord("GHSA-other", "npm", "other"), ...reported.map(advisoryOf)]),
    "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2020-0001", ...exploited.map(({ cve }) => cve)]),
  })
  for (const [source, state] of Object.entries({ "osv-npm": advisories, kev })) {
    await app.change("sources", `UPDATE source SET succeeded_at = ${syncTimes[state]} WHERE name = $1`, source)
  }
  const [key, webhookKey, toolKey] = await Promise.all(["firewall", "webhook", "mcp"].map(admin.key))
  return { app, upstream, key, webhookKey, toolKey }
}

const command = ({ app, upstream, key }, args, files, input = "") => {
  const settings = { GLACIS_API_URL: app.url, GLACIS_API_KEY: key, GLACIS_NPM_UPSTREAM: upstream.url }
  const { child, ended } = spawnGlacis(args, { GLACIS_OFFLINE: "true", ...settings }, { cwd: scratchFolder(files) })
  child.stdin.end(input)
  return ended
}

const audit = async ({ app, key }, name) => {
  const path = "/registry/npm/-/npm/v1/security/advisories/bulk"
  const { status, body } = await app.request("POST", path, { as: key, body: { [name]: [version] } })
  return status === 200 && body[name] === undefined
}

/** Each says whether it gave a plain pass. */
const transports = {
  evaluate: async ({ app, key }, name) => (await app.evaluate(key, `npm ${name} ${version}`))[0].action === "allow",
  webhook: async ({ app, webhookKey }, name) => {
    const lockfiles = [{ path: "package-lock.json", content: packageLock({ [name]: version }) }]
    return (await firewallCalls(app).ok("POST webhook/scan", webhookKey, { lockfiles })).status === "passed"
  },
  proxy: async ({ app, key }, name) => {
    const { status, headers } = await app.request("GET", `/registry/npm/${name}/-/${name}-${version}.tgz`, { as: key })
    return status === 200 && !headers.has("npm-notice")
  },
  tool: async ({ app, toolKey }, name) => {
    const text = await rpcAt(app, toolKey).text("check_packages", { packages: [{ ecosystem: "npm", name, version }] })
    return !/do not install|Not checked/.test(text)
  },
  scan: async (caller, name) =>
    (await command(caller, ["scan"], { "package-lock.json": packageLock({ [name]: version }) })).code === 0,
  hook: async (caller, name) => {
    const call = { tool_name: "Bash", tool_input: { command: `npm install ${name}@${version}` } }
    const { json } = await command(caller, ["agent-bridge"], {}, JSON.stringify(call))
    return !["ask", "deny"].includes(json().hookSpecificOutput?.permissionDecision)
  },
}

const plainPasses = async (caller, name) => {
  const passed = await Promise.all(Object.values(transports).map((ask) => ask(caller, name)))
  return Object.keys(transports).filter((_, index) => passed[index])
}

let whole
let damaged
let count = 0

const named = (packages) =>
  packages.map((one) => ({ ...one, name: `sample-library-${++count}`, cve: `CVE-2024-${10_000 + count}` }))

const startSide = async () => {
  const upstream = await startUpstream()
  return { upstream, app: await startApp({ GLACIS_NPM_UPSTREAM: upstream.url }) }
}

beforeAll(async () => {
  whole = await startSide()
  damaged = await startSide()
})
afterAll(() => Promise.all([whole, damaged].flatMap(({ app, upstream }) => [app.stop(), upstream.stop()])))

it("every transport passes a clean package in a whole world", async () => {
  const packages = named([{ report: "none", hoursOld: 2000, allow: "none" }])
  const caller = await build(whole, packages, false, undamaged)
  expect(await plainPasses(caller, packages[0].name)).toEqual(Object.keys(transports))
  expect(await audit(caller, packages[0].name)).toBe(true)
})

it("no transport plainly passes, in a damaged world, what the whole world refuses", async () => {
  let refusals = 0
  const property = fc.asyncProperty(aWorld, async (world) => {
    const packages = named(world.packages)
    const [knowing, lacking] = await Promise.all([
      build(whole, packages, world.blocksCritical, undamaged),
      build(damaged, packages, world.blocksCritical, world.damage),
    ])
    for (const { name } of packages) {
      const [{ action }] = await whole.app.evaluate(knowing.key, `npm ${name} ${version}`)
      if (!(await audit(knowing, name))) expect(await audit(lacking, name), `the audit of ${name}`).toBe(false)
      if (action !== "block" && action !== "require_approval") continue
      refusals++
      expect(await plainPasses(lacking, name), name).toEqual([])
    }
  })
  const examples = singleFaults.map((world) => [world])
  await fc.assert(property, { numRuns: examples.length + 12, examples, endOnFailure: true })
  expect(refusals).toBeGreaterThan(30)
})

import { defaultUrl as npmDefault } from "registry-url"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { freshDatabase, scratchFolder } from "../support/database.ts"
import { osvRecord, osvZip, packageLock, standardFeeds } from "../support/records.ts"
import { packument } from "../support/registry.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let database
let key
let mirror
let own

const withToken = (token, body) => (request, response) =>
  request.headers.authorization === `Bearer ${token}` ? response.end(body) : response.writeHead(401).end()

const project = (lock, npmrc = `@acme:registry=${own.url}/npm/`) =>
  scratchFolder({ "app/package-lock.json": lock, "app/.npmrc": npmrc })

const locally = (command, cwd, npmrc) =>
  glacis(
    [...command.split(" "), "--json"],
    {
      ...database,
      GLACIS_OFFLINE: "true",
      GLACIS_NPM_UPSTREAM: mirror.url,
      HOME: scratchFolder({ ".npmrc": npmrc }),
      ...named(),
    },
    { cwd },
  )

/** Offline, Glacis contacts only origins that a setting names. */
const named = () => ({ GLACIS_FEED_EPSS_URL: own.url })

const throughServer = (command, cwd) =>
  glacis(
    [...command.split(" "), "--json"],
    { GLACIS_API_URL: app.url, GLACIS_API_KEY: key, HOME: scratchFolder() },
    { cwd },
  )

const askedOf = (registry, word) => registry.requests.filter(({ path }) => path.includes(word))

beforeAll(async () => {
  const young = packument({ "1.0.0": { hoursOld: 1 } })
  mirror = await startUpstream({ "/@acme%2fui": young, "/guarded": withToken("mirror", young) })
  own = await startUpstream({ "/npm/@acme%2fui": withToken("own", packument({ "1.0.0": {} })) })
  database = await freshDatabase()
  const settings = {
    GLACIS_NPM_UPSTREAM: mirror.url,
    GLACIS_PYPI_UPSTREAM: mirror.url,
    GLACIS_PRIVATE_PACKAGES: "@corp/*",
    ...named(),
  }
  app = await startApp({ ...settings, GLACIS_REGISTRY_DEADLINE_MS: "0" }, database)
  const reports = ["@acme/taken", "@corp/taken"].map((name, index) => osvRecord(`MAL-9-${index}`, "npm", name))
  await app.load({ ...(await standardFeeds()), "osv/npm/all.zip": await osvZip(reports) })
  key = await app.mintKey(app.admin, "firewall")
})
afterAll(() => Promise.all([app, mirror, own].map((part) => part.stop())))

describe.concurrent("a scan", () => {
  it("takes facts from each registry with the user's token for it, and not from a namesake", async () => {
    const tokens = `${own.url.slice(5)}/npm/:_authToken=own\n${mirror.url.slice(5)}/:_authToken=mirror`
    const { code, json } = await locally(
      "scan",
      project(packageLock({ "@acme/ui": "1.0.0", guarded: "1.0.0" })),
      tokens,
    )
    expect([code, json().gaps]).toEqual([78, []])
    expect(
      json().results.map((result) => [result.package, result.action, Math.round(result.package_age_hours)]),
    ).toEqual([
      ["guarded", "require_approval", 1],
      ["@acme/ui", "allow", 1000],
    ])
    expect(askedOf(mirror, "acme")).toEqual([])
  })

  it("asks no registry that only the project names, and waives no rule for it", async () => {
    const cwd = project(packageLock({ "@acme/secret": "1.0.0" }))
    for (const { code, json } of [
      await locally("scan", cwd, ""),
      await throughServer("check pkg:npm/%40acme/secret@1.0.0", `${cwd}/app`),
    ]) {
      expect([code, json().gaps]).toMatchObject([
        3,
        [{ code: "unknown_fact", reason: expect.stringContaining(own.url) }],
      ])
    }
    expect([askedOf(mirror, "secret"), askedOf(own, "secret")]).toEqual([[], []])
  })

  it("keeps the names of a project's own default registry from the upstream, but for those locked as public", async () => {
    const entry = (name, host) => ({ version: "1.0.0", resolved: `${host}/${name}/-/${name}-1.0.0.tgz` })
    const packages = {
      "node_modules/billing": entry("billing", own.url),
      "node_modules/common": entry("common", new URL(npmDefault).origin),
    }
    const cwd = project(JSON.stringify({ lockfileVersion: 3, packages }), `registry=${own.url}/`)
    const { code, json } = await throughServer("scan", cwd)
    expect([code, json().gaps]).toMatchObject([3, [{ code: "unknown_fact", names: ["billing"] }]])
    expect([askedOf(mirror, "billing").length, askedOf(mirror, "common").length > 0]).toEqual([0, true])
  })

  it("does not pass a private name that is locked to the public registry", async () => {
    const entry = { version: "1.0.0", resolved: `${npmDefault}@corp/lib/-/lib-1.0.0.tgz` }
    const lock = JSON.stringify({ lockfileVersion: 3, packages: { "node_modules/@corp/lib": entry } })
    const { code, json } = await throughServer("scan", project(lock, `@corp:registry=${own.url}`))
    expect([code, json().gaps]).toMatchObject([3, [{ code: "unknown_address" }]])
  })

  it("waits for facts that take longer than a verdict does", async () => {
    const late = packument({ "1.0.0": {} })
    mirror.files.set("/slow", (_, response) => setTimeout(() => response.end(late), 1500))
    const { code, json } = await throughServer("scan", project(packageLock({ slow: "1.0.0" }), ""))
    expect([code, json().results[0].trust_context.registry]).toEqual([0, "listed"])
  })
})

describe("a lockfile's source", () => {
  const upload = async (files) => {
    const lockfiles = Object.entries(files).map(([path, content]) => ({ path, content }))
    await app.succeed("POST", "/api/v1/evidence-reports", { as: app.admin, body: { lockfiles } })
    const as = await app.mintKey(app.admin, "webhook")
    return app.succeed("POST", "/api/v1/firewall/webhook/scan", { as, body: { lockfiles } })
  }
  const lockAt = (host, ...names) => {
    const entry = (name) => [
      `node_modules/${name}`,
      { version: "1.0.0", resolved: `${host}/${name}/-/${name}-1.0.0.tgz` },
    ]
    return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(names.map(entry)) })
  }

  it("keeps the names of a project's own registry from the upstream, in scans, evidence and uploads", async () => {
    const files = {
      "package-lock.json": lockAt(own.url, "ledger-js"),
      "requirements.txt": `-i ${own.url}/simple\nledger-py==1.0`,
    }
    const cwd = scratchFolder(files)
    const secret = [{ code: "unknown_fact", count: expect.any(Number), reason: expect.stringContaining(own.url) }]
    const [scan, uploaded] = [await throughServer("scan", cwd), await upload(files)]
    expect([scan.code, uploaded.exit_code]).toEqual([3, 3])
    for (const { gaps } of [scan.json(), uploaded]) expect(gaps).toMatchObject([...secret, ...secret])
    const evidence = await locally("evidence --allow-stale", cwd, "")
    expect(evidence.json().components.map(({ name }) => name)).toEqual(["ledger-js", "ledger-py"])
    expect([askedOf(mirror, "ledger"), askedOf(own, "ledger")]).toEqual([[], []])
  })

  it("checks the age of everything that was locked behind a mirror", async () => {
    mirror.files.set("/debug", packument({ "1.0.0": {} })).set("/obscure", packument({ "1.0.0": { hoursOld: 1 } }))
    const files = { "package-lock.json": lockAt(own.url, "debug", "obscure") }
    const { code, json } = await throughServer("scan", scratchFolder(files))
    expect([code, json().gaps, json().results[0].package]).toEqual([78, [], "obscure"])
    expect(await upload(files)).toMatchObject({ exit_code: 78, gaps: [] })
  })

  it("is noted in evidence when it names another package", async () => {
    const lock = lockAt(new URL(npmDefault).origin, "debug").replace("node_modules/debug", "node_modules/ok")
    const { json } = await locally("evidence", scratchFolder({ "package-lock.json": lock }), "")
    expect(json().notes).toEqual([{ purl: "pkg:npm/debug@1.0.0", note: expect.stringContaining("calls it ok@1.0.0") }])
  })
})

it.each([
  ["@corp/taken", "https://npm.corp.example", "warn", "malware in a public package that has this private name"],
  ["@corp/taken", undefined, "block", "may be a public namesake"],
  ["@corp/taken", "the upstream", "block", "may be a public namesake"],
  ["@corp/taken", npmDefault, "block", "may be a public namesake"],
  ["@acme/taken", "https://npm.corp.example", "block", "may be a public namesake"],
])("a namesake's malware report on %s from %s gives %s", async (name, from, action, reason) => {
  const registry = from === "the upstream" ? mirror.url : from
  const body = { packages: [{ ecosystem: "npm", name, version: "1.0.0", registry }] }
  const [result] = (await app.succeed("POST", "/api/v1/firewall/evaluate", { as: key, body })).results
  expect([result.action, result.decided_by.reason]).toEqual([action, expect.stringContaining(reason)])
})

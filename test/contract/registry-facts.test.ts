import { gzipSync } from "node:zlib"
import { registryListings } from "@glacis/adapters-sql/migrations/0015-registry-listings"
import { listingRegistries } from "@glacis/adapters-sql/migrations/0027-listing-registries"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { defaultUrl as npmDefault } from "registry-url"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { rpcAt } from "../support/mcp.ts"
import { osvRecord, standardFeeds } from "../support/records.ts"
import { packument } from "../support/registry.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let registry

const judge = async (release) => (await app.evaluate(app.admin, release))[0]
const timesAsked = (path) => registry.requests.filter((request) => request.path === path).length

beforeAll(async () => {
  registry = await startUpstream()
  app = await startApp({
    GLACIS_NPM_UPSTREAM: `${registry.url}/npm/`,
    GLACIS_PYPI_UPSTREAM: `${registry.url}/simple/`,
    GLACIS_PRIVATE_PACKAGES: "@ours/*, Corp_*",
    GLACIS_REGISTRY_DEADLINE_MS: "3000",
  })
  const unfixed = osvRecord("GHSA-unfixed", "npm", "unfixed", { versions: ["2.0.0"] })
  await app.load({ ...(await standardFeeds()), "osv/GHSA-unfixed.json": JSON.stringify(unfixed) })
})
afterAll(async () => {
  await app.stop()
  registry.stop()
})

it("holds a young release, and tells what the registry says of it", async () => {
  const manifest = { license: { type: "GPL-3.0-only" }, scripts: { postinstall: "node x" }, deprecated: "Use other" }
  const body = gzipSync(packument({ "1.0.0": {}, "2.0.0-rc.1": { hoursOld: 3, ...manifest } }))
  registry.files.set("/npm/@acme%2fyoung", (_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(body),
  )
  const [young, old] = await app.evaluate(app.admin, "npm @acme/young 2.0.0-rc.1", "npm @acme/young 1.0.0")
  expect([young.action, old.action, timesAsked("/npm/@acme%2fyoung")]).toEqual(["require_approval", "allow", 1])
  expect(young.package_age_hours).toBeCloseTo(3, 1)
  expect(young.trust_context).toEqual({
    registry: "listed",
    published_at: expect.stringMatching(/Z$/),
    license: "GPL-3.0-only",
    license_category: "copyleft",
    has_install_script: true,
    deprecated: "Use other",
    maintainers: 2,
    latest_stable: "1.0.0",
  })
  expect(old.trust_context).toMatchObject({ license_category: "unknown", has_install_script: false })
})

it("suggests the newest stable release that may be installed, or the nearest to the one in use", async () => {
  const tools = rpcAt(app, await app.mintKey(app.admin, "mcp"))
  const suggest = (given) => tools.json("suggest_version", given)
  const older = { "1.0.0": {}, "1.1.0": {}, "1.2.0": { deprecated: "Broken" }, "1.3.0-rc.1": {} }
  registry.files.set("/npm/picked", packument({ ...older, "1.3.0": { hoursOld: 1 }, "2.0.0": {} }, { latest: "1.3.0" }))
  expect(await suggest({ package: "pkg:npm/picked" })).toMatchObject({
    known_from: "registry",
    suggested: { version: "1.1.0", action: "allow" },
    passed_over: [{ version: "1.3.0", reason: expect.stringContaining("48 hours") }],
  })
  for (const [version, suggested] of Object.entries({ "1.0.0": "1.0.0", "1.3.0": "1.1.0", "9.9.9": "1.1.0" })) {
    expect((await suggest({ package: "picked", ecosystem: "npm", version })).suggested.version).toBe(suggested)
  }
  registry.files.set("/npm/risky", packument({ "1.0.0": {}, "1.5.0": {}, "3.0.0": {} }))
  expect(await tools.text("suggest_version", { package: "pkg:npm/risky@1.0.0" })).toMatch(/^Use 1\.5\.0\.\n/)
  registry.files.set("/npm/unfixed", packument({ "0.0.1": {}, "2.0.0": {} }))
  expect(await tools.text("suggest_version", { package: "pkg:npm/unfixed" })).toMatch(
    /^Use 2\.0\.0 only if.*GHSA-unfixed/s,
  )
  registry.files.set("/npm/evil", packument({ "1.0.1": {} }))
  expect(await suggest({ package: "pkg:npm/evil" })).toMatchObject({ suggested: null })
  expect(await tools.text("suggest_version", { package: "pkg:npm/made-up" })).toContain("has no such package")
})

it("asks once for racing calls, and again only for a version that it has not seen", async () => {
  registry.files.set("/npm/grows", packument({ "1.0.0": {} }))
  await Promise.all([1, 2, 3].map(() => judge("npm grows 1.0.0")))
  await judge("npm grows 1.0.0")
  expect(timesAsked("/npm/grows")).toBe(1)
  registry.files.set("/npm/grows", packument({ "1.0.0": {}, "1.0.1": { hoursOld: 0 } }))
  expect((await judge("npm grows 1.0.1")).action).toBe("require_approval")
  await judge("npm grows 9.9.9")
  expect((await judge("npm grows 9.9.9")).trust_context.registry).toBe("unknown_version")
  expect(timesAsked("/npm/grows")).toBe(3)
})

it("answers from the database, and renews a listing that is a day old", async () => {
  const listing = JSON.stringify({ releases: [{ version: "1.0.0", license: "ISC", publishedAt: 1e12 }], tags: {} })
  await app.sql(
    "INSERT INTO registry_listing VALUES ('npm', 'kept', $1::json, now() - interval '25 hours', $2)",
    listing,
    `${registry.url}/npm`,
  )
  registry.files.set("/npm/kept", packument({ "1.0.0": { deprecated: "Gone" } }))
  expect((await judge("npm kept 1.0.0")).trust_context.license).toBe("ISC")
  await expect.poll(async () => (await judge("npm kept 1.0.0")).trust_context.deprecated).toBe("Gone")
})

it("waits for the renewal of a listing that is a week old, and uses it if that fails", async () => {
  const listing = JSON.stringify({ releases: [{ version: "1.0.0", license: "ISC", publishedAt: 1e12 }], tags: {} })
  for (const name of ["aged", "aged-alone"]) {
    await app.sql(
      "INSERT INTO registry_listing VALUES ('npm', $3, $1::json, now() - interval '8 days', $2)",
      listing,
      `${registry.url}/npm`,
      name,
    )
  }
  registry.files.set("/npm/aged", packument({ "1.0.0": { deprecated: "Gone" } }))
  registry.files.set("/npm/aged-alone", "not a listing")
  expect((await judge("npm aged 1.0.0")).trust_context.deprecated).toBe("Gone")
  expect(await judge("npm aged-alone 1.0.0")).toMatchObject({ action: "allow", trust_context: { license: "ISC" } })
})

it("gives each PyPI release its own licence, and finds 1.0 as 1.0.0", async () => {
  const file = (name, more) => ({
    filename: `re_licensed-${name}`,
    url: name,
    "upload-time": "2020-01-01T00:00:00Z",
    ...more,
  })
  const wheels = [
    file("1.5-py3-none-any.whl", { yanked: true }),
    file("2.0-py3-none-any.whl"),
    file("3.0rc1-py3-none-any.whl"),
  ]
  registry.files.set("/simple/re-licensed/", JSON.stringify({ files: [file("1.0.tar.gz"), ...wheels] }))
  const classifiers = ["License :: OSI Approved :: GNU General Public License v3 (GPLv3)"]
  registry.files.set("/pypi/re-licensed/1.0/json", JSON.stringify({ info: { classifiers } }))
  const old = { license_category: "copyleft", has_install_script: true, latest_stable: "2.0" }
  expect((await judge("PyPI Re_Licensed 1.0.0")).trust_context).toMatchObject(old)
  expect((await judge("PyPI re-licensed 1.5")).trust_context.deprecated).toBe("yanked")
  expect((await judge("PyPI re-licensed 1.0")).trust_context).toMatchObject(old)
  expect([timesAsked("/pypi/re-licensed/1.0/json"), timesAsked("/pypi/re-licensed/json")]).toEqual([1, 0])
})

it("takes the age from a mirror that has the simple index alone", async () => {
  const files = [{ filename: "plain-1.0-py3-none-any.whl", url: "a", "upload-time": new Date().toISOString() }]
  registry.files.set("/simple/plain/", JSON.stringify({ files }))
  const { action, trust_context } = await judge("PyPI plain 1.0")
  expect([action, trust_context.license_category]).toEqual(["require_approval", undefined])
})

it("renews stored facts by asking only whether they changed", async () => {
  const validators = { "if-none-match": '"kept"' }
  const listing = JSON.stringify({
    releases: [{ version: "1.0.0", license: "ISC", publishedAt: 1e12 }],
    tags: {},
    validators,
  })
  const row = "INSERT INTO registry_listing VALUES ('npm', 'same', $1::json, now() - interval '25 hours', $2)"
  await app.sql(row, listing, `${registry.url}/npm`)
  registry.files.set("/npm/same", ({ headers }, response) =>
    response.writeHead(headers["if-none-match"] === '"kept"' ? 304 : 500).end(),
  )
  await judge("npm same 1.0.0")
  const renewed = "SELECT listing FROM registry_listing WHERE name = 'same' AND fetched_at > now() - interval '1 hour'"
  await expect.poll(() => app.sql(renewed)).toEqual([{ listing: JSON.parse(listing) }])
})

it("keeps the listings that were stored without their registry", async () => {
  const statements = [
    "CREATE SCHEMA earlier",
    "SET LOCAL search_path = earlier",
    ...registryListings,
    `INSERT INTO registry_listing VALUES ('npm', 'a', '{"tags":{}}', now()), ('PyPI', 'a', 'null', now())`,
    ...listingRegistries,
    "SELECT registry, listing FROM registry_listing ORDER BY registry",
  ]
  const results = await app.run(
    SqlClient.SqlClient.use((sql) => sql.withTransaction(Effect.forEach(statements, (text) => sql.unsafe(text)))),
  )
  expect(results.at(-1)).toEqual([
    { registry: "https://pypi.org/simple", listing: null },
    { registry: new URL(npmDefault).origin, listing: { tags: {} } },
  ])
})

it("takes no fact that another registry gave", async () => {
  const listing = JSON.stringify({ releases: [{ version: "1.0.0", publishedAt: 1e12 }], tags: {} })
  await app.sql(
    "INSERT INTO registry_listing VALUES ('npm', 'twin', $1::json, now(), 'https://other.example')",
    listing,
  )
  registry.files.set("/npm/twin", packument({ "1.0.0": { hoursOld: 1 } }))
  expect((await judge("npm twin 1.0.0")).action).toBe("require_approval")
})

it("fetches a listing once for the facts and the proxy", async () => {
  const body = packument({ "1.0.0": { dist: { tarball: "/shared.tgz" } } })
  registry.files.set("/npm/shared", (_, response) =>
    response.writeHead(200, { "cache-control": "max-age=60" }).end(body),
  )
  expect((await judge("npm shared 1.0.0")).trust_context.registry).toBe("listed")
  await app.succeed("GET", "/registry/npm/shared", { as: await app.mintKey(app.admin, "firewall") })
  expect(timesAsked("/npm/shared")).toBe(1)
})

it("proves a release of an index in HTML old enough by its file, and calls an unproved one a gap", async () => {
  const file = (days) => (_, response) =>
    response.writeHead(206, { "last-modified": new Date(Date.now() - days * 86_400_000).toUTCString() }).end("x")
  registry.files.set("/simple/bare/", '<a href="/bare-1.0.tar.gz">x</a><a href="/bare-2.0.tar.gz">x</a>')
  const afterAHiccup = (request, response) =>
    timesAsked(request.url) === 1 ? response.writeHead(503).end() : file(3)(request, response)
  registry.files.set("/bare-1.0.tar.gz", afterAHiccup).set("/bare-2.0.tar.gz", file(1))
  const [old, unproved] = await app.evaluate(app.admin, "PyPI bare 1.0", "PyPI bare 2.0")
  const codes = ({ gaps }) => gaps.map(({ code }) => code).filter((code) => code !== "not_synced")
  expect([codes(old), old.package_age_hours, codes(unproved)]).toEqual([[], null, ["unknown_fact"]])
})

it("waits out a rate limit, and gives one cause for all that a registry denies", async () => {
  registry.files.set("/npm/limited", (_, response) =>
    timesAsked("/npm/limited") === 1
      ? response.writeHead(429, { "retry-after": "0.1" }).end()
      : response.end(packument({ "1.0.0": {} })),
  )
  for (const name of ["one", "two"]) registry.files.set(`/npm/${name}`, (_, response) => response.writeHead(401).end())
  const [limited, one, two] = await app.evaluate(app.admin, "npm limited 1.0.0", "npm one 1.0.0", "npm two 1.0.0")
  expect([limited.gaps, one.gaps]).toEqual([[], two.gaps])
  expect(one.gaps).toEqual([
    { code: "unknown_fact", reason: expect.stringContaining("401 and Glacis has no credentials") },
  ])
})

it("never names a private package, or an impossible one, to the registry", async () => {
  const before = registry.requests.length
  const results = await app.evaluate(app.admin, "npm @ours/tool 1.0.0", "PyPI corp.auth 1.0", "npm ../admin 1.0.0")
  expect(results.map(({ trust_context }) => trust_context.registry)).toEqual(["private", "private", undefined])
  expect(registry.requests).toHaveLength(before)
})

it("says that the age is unknown when the registry fails, talks nonsense or misses the deadline", async () => {
  registry.files.set("/npm/broken", (_, response) => response.writeHead(500).end())
  registry.files.set("/npm/nonsense", "{}")
  registry.files.set("/npm/stalled", () => undefined)
  const results = await app.evaluate(app.admin, "npm broken 1.0.0", "npm nonsense 1.0.0", "npm stalled 1.0.0")
  for (const { package_age_hours, trust_context, unknown_conditions } of results) {
    expect([package_age_hours, trust_context]).toEqual([null, {}])
    expect(unknown_conditions).toMatchObject([{ conditions: ["max_age_hours"] }])
  }
})

it.each([
  ["npm lodahs 1.0.0", "lodash"],
  ["PyPI reqeusts 1.0", "requests"],
])("warns that %s resembles %s", async (release, target) => {
  const { action, decided_by, trust_context } = await judge(release)
  expect([action, trust_context]).toEqual(["warn", { registry: "unknown_package", typosquat_of: target }])
  expect(decided_by.reason).toContain(target)
})

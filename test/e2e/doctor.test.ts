import { feeds } from "@glacis/adapters-upstream/sync/feeds"
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { packument } from "../support/registry.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let upstream
/** By the first part of the path, which is a feed's or a registry's name. */
let answers

const sending = (status, body, type) => (_, response) =>
  response.writeHead(status, { "content-type": type ?? "application/json" }).end(body)
const endless = (_, response) => response.write("{")

beforeEach(() => {
  answers = { npm: sending(401), pypi: sending(404), acme: sending(404) }
})
beforeAll(async () => {
  upstream = await startUpstream()
  upstream.files.get = (path) => answers[path.split("/")[1]] ?? endless
  const mirrors = feeds.map(({ name, settingsName = name }) => [
    `GLACIS_FEED_${settingsName.toUpperCase().replaceAll("-", "_")}_URL`,
    `${upstream.url}/${settingsName}`,
  ])
  app = await startApp({
    ...Object.fromEntries(mirrors),
    GLACIS_FEED_CAPEC_ENABLED: "false",
    GLACIS_NPM_UPSTREAM: `${upstream.url}/npm`,
    GLACIS_PYPI_UPSTREAM: `${upstream.url}/pypi`,
  })
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

const doctor = async (variables = {}) => {
  const { code, json } = await glacis(
    ["doctor", "--json"],
    { ...app.environment, ...variables },
    { cwd: scratchFolder() },
  )
  return { code, lines: json().checks.map(({ state, check, detail }) => `${state} ${check}: ${detail}`) }
}

it("tries every feed that the settings allow, and waits for no download", async () => {
  const HOME = scratchFolder({ ".npmrc": `@acme:registry=${upstream.url}/acme\n` })
  const { lines } = await doctor({ HOME })
  expect(lines.slice(lines.findIndex((line) => line.includes("feeds:")))).toEqual([
    `ok feeds: ${feeds.length - 1} of ${feeds.length - 1} feeds answered; the settings rule out 1 more`,
    expect.stringMatching(/^failed npm registry: .* answered 401 .*GLACIS_NPM_UPSTREAM_TOKEN/),
    expect.stringMatching(/^warning PyPI registry: .* does not list six.*GLACIS_PYPI_UPSTREAM/),
    `ok @acme registry: ${upstream.url}/acme answers`,
  ])
  expect(upstream.requests.filter(({ path }) => path.startsWith("/capec"))).toEqual([])
  expect(await app.sql("SELECT name FROM source")).toEqual([])
})

it("names each cause, with the setting that mends it", async () => {
  const undated = JSON.stringify({ ...JSON.parse(packument({ "2.1.3": {} })), time: undefined })
  answers = {
    osv: sending(404),
    kev: sending(403),
    epss: sending(200, "<h1>Sign in</h1>", "text/html; charset=utf-8"),
    npm: sending(200, undated),
    pypi: sending(403),
  }
  const { code, lines } = await doctor()
  expect(lines).toEqual(
    expect.arrayContaining(
      [
        /^failed osv-pypi: .* answered 404\. GLACIS_FEED_OSV_URL/,
        /^failed kev: .* answered 403\. GLACIS_FEED_KEV_URL/,
        /^warning epss: .* a web page, as a proxy does.*GLACIS_FEED_EPSS_URL/,
        /^warning npm registry: .* no dates.*GLACIS_NPM_DATES_URL.*on_unknown: skip/,
        /^failed PyPI registry: .* answered 403 .*GLACIS_PYPI_UPSTREAM_TOKEN/,
      ].map((pattern) => expect.stringMatching(pattern)),
    ),
  )
  expect(code).toBe(2)
})

it("tries a file of each registry, on the host that its listing names", async () => {
  const fileHost = await startUpstream()
  onTestFinished(() => fileHost.stop())
  const { host } = new URL(fileHost.url)
  const files = [{ filename: "six-1.0.zip", url: `${fileHost.url}/six`, "upload-time": "2020-01-01T00:00:00Z" }]
  answers = {
    npm: sending(200, packument({ "2.1.3": { dist: { tarball: `${fileHost.url}/ms` } } })),
    pypi: (request, response) =>
      sending(request.url.includes("/simple/") ? 200 : 404, JSON.stringify({ files }))(request, response),
  }
  const findings = async (hosted) => {
    fileHost.files.get = (path) => hosted[path]
    // Offline, only a host that some setting names is contacted.
    const { lines } = await doctor({ GLACIS_NPM_DATES_URL: fileHost.url })
    return lines.filter((line) => /^\w+ (npm|PyPI) /.test(line))
  }
  expect(await findings({ "/ms": endless, "/six": sending(403) })).toEqual([
    expect.stringMatching(/^ok npm registry/),
    `ok npm files: ${host} serves them`,
    expect.stringMatching(/^ok PyPI registry/),
    expect.stringMatching(`^failed PyPI files: .*/six answered 403.* need ${host}.*HTTPS_PROXY.*GLACIS_PYPI_UPSTREAM`),
  ])
  expect(await findings({ "/ms": sending(200, "Sign in", "text/html"), "/six": endless })).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^failed npm files: ms-2.1.3.tgz came as a web page.*GLACIS_NPM_UPSTREAM/),
      `ok PyPI files: ${host} serves them`,
    ]),
  )
})

it("tries each address of a feed that has several, and NVD's key", async () => {
  answers = {
    ...answers,
    "nvd-api": (request, response) =>
      response.writeHead(404, { message: `Invalid apiKey ${request.headers.apikey.length}` }).end(),
    cvelist: sending(403),
    archive: sending(403),
    provider: sending(404),
  }
  const { lines } = await doctor({
    GLACIS_FEED_NVD_API_URL: `${upstream.url}/nvd-api`,
    GLACIS_FEED_NVD_API_KEY: "wrong",
    GLACIS_FEED_CVELIST_API_URL: `${upstream.url}/releases`,
    GLACIS_FEED_CSAF_ARCHIVE_URL: `${upstream.url}/archive`,
    GLACIS_FEED_CSAF_PROVIDER_2_URL: `${upstream.url}/provider`,
  })
  expect(lines.filter((line) => /^warning (feeds|nvd|cvelist|csaf):/.test(line))).toEqual(
    [
      new RegExp(`${feeds.length - 4} of ${feeds.length - 1} feeds answered`),
      /nvd-api answered 404: Invalid apiKey 5\. GLACIS_FEED_NVD_API_URL/,
      /answered 403\. GLACIS_FEED_CVELIST_URL/,
      /changes\.csv answered 404\. GLACIS_FEED_CSAF_PROVIDER_2_URL/,
      /archive answered 403\. GLACIS_FEED_CSAF_ARCHIVE_URL/,
    ].map((pattern) => expect.stringMatching(pattern)),
  )
})

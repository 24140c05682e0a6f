import { once } from "node:events"
import { request } from "node:http"
import { buffer } from "node:stream/consumers"
import { afterAll, beforeAll } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { firewallCalls } from "../../support/firewall.ts"
import { standardFeeds } from "../../support/records.ts"
import { startUpstream } from "../../support/upstream.ts"

/** `app`, its `upstream`, a source of `dates`, a `fileHost` that is another origin, and a `stranger` that nothing names. */
export const world = {}

/** Node's own client sends a path as it is given, and shows the status line's text. */
export const ask = async (url, { method, headers, body } = {}) => {
  const { origin } = new URL(url)
  const [response] = await once(
    request(origin, { path: url.slice(origin.length), method, headers }).end(body),
    "response",
  )
  const bytes = await buffer(response)
  const { statusCode: status, statusMessage: phrase } = response
  return { status, phrase, headers: response.headers, bytes, text: String(bytes), json: () => JSON.parse(bytes) }
}

/** A new tenant with the starter rules, and a member's firewall key. */
export const customer = async () => {
  const { app } = world
  const { ok, enroll } = firewallCalls(app)
  const org = await tenant(app)
  const [admin, member] = [await org.user({ role: "tenant_admin" }), await org.user()]
  const key = await member.key("firewall")
  const manage = (route, body) => ok(route, admin.session, body)
  return {
    key,
    member,
    enroll,
    manage,
    get: (path, headers = {}, options = {}) =>
      ask(`${app.url}/registry/${path}`, { headers: { authorization: `Bearer ${key}`, ...headers }, ...options }),
    audited: async () =>
      (await manage("GET audit")).items.map((row) => `${row.action_taken} ${row.package_name} ${row.package_version}`),
  }
}

export const startWorld = () => {
  beforeAll(async () => {
    for (const name of ["upstream", "dates", "fileHost", "stranger"]) world[name] = await startUpstream()
    world.app = await startApp({
      GLACIS_NPM_UPSTREAM: world.upstream.url,
      GLACIS_NPM_UPSTREAM_TOKEN: "upstream-token",
      GLACIS_PYPI_UPSTREAM: world.upstream.url.replace("//", "//mirror:secret@"),
      GLACIS_NPM_DATES_URL: world.dates.url,
      GLACIS_PRIVATE_PACKAGES: "corp-*",
      // Named, so that it is the proxy and not offline mode that keeps away from them.
      GLACIS_FEED_KEV_URL: world.fileHost.url,
      GLACIS_FEED_EPSS_URL: world.stranger.url,
    })
  })
  afterAll(() => Promise.all(Object.values(world).map((part) => part.stop())))
}

export const loadFeeds = async () => world.app.load(await standardFeeds())

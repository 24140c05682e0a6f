import { afterAll, beforeAll } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { firewallCalls } from "../support/firewall.ts"
import { publishNpm, publishPypi } from "../support/harmless-packages.ts"
import { standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { settingsFor } from "./machine.ts"

/** A server with the starter rules, its upstream, and one tenant's admin, developer and CI key. */
export const world = {}

export const startWorld = () => {
  beforeAll(async () => {
    const upstream = await startUpstream()
    const upstreams = { GLACIS_NPM_UPSTREAM: upstream.url, GLACIS_PYPI_UPSTREAM: upstream.url }
    const app = await startApp(upstreams)
    await app.load(await standardFeeds())
    const { ok, enroll } = firewallCalls(app)
    const org = await tenant(app)
    const [admin, developer] = [await org.user({ role: "tenant_admin" }), await org.user()]
    const manage = (route, body) => ok(route, admin.session, body)
    const account = await manage("POST /api/v1/admin/service-accounts", { name: "ci" })
    const scope = { name: "ci", scope: "firewall", expires_days: 30 }
    const { key: ciKey } = await manage(`POST /api/v1/admin/service-accounts/${account.id}/api-keys`, scope)
    Object.assign(world, {
      app,
      upstream,
      upstreams,
      developer,
      ciKey,
      ci: { ...upstreams, GLACIS_API_URL: app.url, GLACIS_API_KEY: ciKey },
      enroll: () => enroll(ciKey),
      manage,
      /** The settings of a user without Glacis. */
      direct: settingsFor({ npm: `${upstream.url}/`, pypi: `${upstream.url}/simple` }),
    })
  })
  afterAll(() => Promise.all([world.app.stop(), world.upstream.stop()]))
}

/** Releases are `{version: {hoursOld, needs, at}}`, where `at` pins what it needs. Each leaves a mark when it is installed. */
export const publish = (ecosystem, name, releases) => {
  const spelt = ({ needs, at, ...release }) =>
    ecosystem === "npm"
      ? { ...release, ...(needs && { dependencies: { [needs]: at ?? "*" } }) }
      : { ...release, source: needs === undefined, requires: needs ? [at ? `${needs}==${at}` : needs] : [] }
  const all = Object.fromEntries(Object.entries(releases).map(([version, release]) => [version, spelt(release)]))
  return (ecosystem === "npm" ? publishNpm : publishPypi)(world.upstream, name, all)
}

export const block = (ecosystem, name, version) =>
  world.manage("POST allowlist", { ecosystem, package_name: name, version, scope: "org", verdict: "block" })

/** A config file as `glacis enroll` and `glacis login` leave it. */
export const glacisConfig = (credentials, url = world.app.url) => ({
  ".config/glacis/config.json": JSON.stringify({ api_url: url, servers: { [url]: credentials } }),
})

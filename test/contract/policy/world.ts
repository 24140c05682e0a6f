import { afterAll, beforeAll } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { standardFeeds } from "../../support/records.ts"

export let app

beforeAll(async () => {
  // The model's clock runs up to 60 days ahead, and stale feeds would turn its every `allow` into a `warn`.
  app = await startApp({ GLACIS_STALE_AFTER_DAYS: "61" })
  await app.load(await standardFeeds())
})
afterAll(() => app.stop())

/** Calls the firewall's routes with a session or a key. */
export const callerOf = (as) => {
  const call = (method) => (path, body, headers) =>
    app.request(method, `/api/v1/firewall/${path}`, { as, body, headers })
  return {
    get: call("GET"),
    post: call("POST"),
    put: call("PUT"),
    delete: call("DELETE"),
    actions: async (...releases) => (await app.evaluate(as, ...releases)).map(({ action }) => action),
  }
}

/** A new tenant with a team, its admin, and a way to add people. */
export const company = async (tier = "enterprise") => {
  const org = await tenant(app, { tier })
  const person = async (fields) => {
    const user = await org.user(fields)
    return { ...user, ...callerOf(user.session) }
  }
  return { org, person, team: await org.team(), admin: await person({ role: "tenant_admin" }) }
}

export const statusOf = async (reply) => (await reply).status

export const bodyOf = async (reply) => (await reply).body

export const withFlagOff = async (name, check) => {
  await app.change("flags", "INSERT INTO flag VALUES ($1, false)", name)
  await check().finally(() => app.change("flags", "DELETE FROM flag"))
}

export const npmEntry = (package_name, version, rest) => ({
  package_name,
  version,
  ecosystem: "npm",
  scope: "org",
  ...rest,
})

import { randomUUID } from "node:crypto"
import { hasBody } from "@glacis/adapters-http/api/route"
import { routes as useCaseRoutes } from "@glacis/adapters-http/api/routes"
import { graphqlRoute } from "@glacis/adapters-http/graphql/route"
import { snapshotRoute } from "@glacis/adapters-http/surfaces/export/routes"
import { flagNames } from "@glacis/domain/kernel/access/flags"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { anonymous, deadKeys, everyone, internalKeys, makeCallers } from "./access-table/callers.ts"

/**
 * Who may call what, written by hand and never read from a policy. For each `"METHOD path"`:
 *
 * - `admits`: the callers that get past the gate. The others get 401 without a live credential, and 403 with one.
 *   A credential of the other plane is not live.
 * - `tries`: the callers that visit it, by default everyone.
 * - `flags`: each hides the route while it is off, unless `whenOff` gives a status.
 * - `except`: exact statuses for single callers.
 * - `params`: the path parameters, from `{ orgId }`. One that is left out is an id that names nothing.
 */
const tables = Object.values(import.meta.glob("./access-table/*.table.ts", { eager: true, import: "default" }))
const expectations = Object.assign({}, ...tables)

const routes = [...useCaseRoutes, graphqlRoute, snapshotRoute]
const nameOf = ({ method, path }) => `${method} ${path}`
const described = routes
  .filter((route) => nameOf(route) in expectations)
  .map((route) => ({ route, name: nameOf(route), flags: [], tries: everyone, ...expectations[nameOf(route)] }))

let app
let callers
let unknownPath

beforeAll(async () => {
  app = await startApp({ GLACIS_RATE_LIMIT_MULTIPLIER: "1000" })
  callers = await makeCallers(app)
})
afterAll(() => app.stop())

/** The body is not JSON, so that no visit changes anything: input is read after every check of access. */
const visit = async ({ route, params }, caller) => {
  const path = route.path.replace(/(?<=\/):(\w+)|\*$/g, (_, name = "*") => params?.(callers)[name] ?? randomUUID())
  const body = hasBody(route) ? "{" : undefined
  const [as, headers] = [callers.credentials[caller], { "x-int-token": callers.companion }]
  const { status, text } = await app.request(route.method, path, { as, headers, body })
  return status === 404 && text === unknownPath ? "hidden" : status
}

const outcomes = async (names, outcomeOf) =>
  Object.fromEntries(await Promise.all(names.map(async (name) => [name, await outcomeOf(name)])))

const turnOnOnly = async (on) => {
  await app.change(
    "flags",
    `INSERT INTO flag SELECT key, value::boolean FROM jsonb_each_text($1)
     ON CONFLICT (name) DO UPDATE SET enabled = excluded.enabled`,
    JSON.stringify(Object.fromEntries(flagNames.map((name) => [name, on.includes(name)]))),
  )
  unknownPath = (await app.request("GET", "/no/such/path")).text
}

it("has exactly one expectation for each route", () => {
  expect(tables.flatMap(Object.keys).sort()).toEqual(routes.map(nameOf).sort())
})

describe("with its flags on", () => {
  beforeAll(() => turnOnOnly(flagNames.filter((name) => name !== "enable_cve_search_gating_v2")))

  const refusals = ["hidden", 401, 403, 429, 500]
  const isLive = ({ path }, caller) =>
    ![...anonymous, ...deadKeys].includes(caller) && internalKeys.includes(caller) === path.startsWith("/internal/")
  const expected = ({ route, admits, except }, caller) =>
    except?.[caller] ?? (admits.includes(caller) ? "admitted" : isLive(route, caller) ? 403 : 401)

  it.each(described.map((entry) => [entry.name, entry]))("%s admits whom it should", async (_, entry) => {
    const actual = await outcomes(entry.tries, async (caller) => {
      const status = await visit(entry, caller)
      return entry.except?.[caller] !== undefined || refusals.includes(status) ? status : "admitted"
    })
    expect(actual).toEqual(await outcomes(entry.tries, (caller) => expected(entry, caller)))
  })
})

describe("flags", () => {
  const groups = Object.values(
    described.reduce((all, entry) => Object.assign(all, { [entry.flags]: [...(all[entry.flags] ?? []), entry] }), {}),
  )

  it.each(groups.map((group) => [group[0].flags.join(" and ") || "none", group]))(
    "%s: each is needed, and no other",
    async (_, group) => {
      const [{ flags }] = group
      await turnOnOnly(flags)
      for (const entry of group) {
        expect([entry.name, await visit(entry, entry.admits.at(-1))]).not.toEqual([entry.name, "hidden"])
      }
      for (const flag of flags) {
        await turnOnOnly(flagNames.filter((name) => name !== flag))
        for (const entry of group) {
          const visitors = ["anonymous", "revoked key", entry.admits.at(-1)]
          expect([entry.name, flag, await outcomes(visitors, (caller) => visit(entry, caller))]).toEqual([
            entry.name,
            flag,
            await outcomes(visitors, () => entry.whenOff ?? "hidden"),
          ])
        }
      }
    },
  )
})

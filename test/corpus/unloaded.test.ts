import { attributionRoutes } from "@glacis/adapters-http/intel/cve/attribution-routes"
import { exploitationRoutes } from "@glacis/adapters-http/intel/exploitation/routes"
import { lifecycleRoutes } from "@glacis/adapters-http/intel/lifecycle/routes"
import { scoringRoutes } from "@glacis/adapters-http/intel/scoring/routes"
import { weaknessRoutes } from "@glacis/adapters-http/intel/weakness/routes"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"

const examples = {
  cve_id: "CVE-2021-44228",
  cwe_id: "502",
  technique_id: "T1190",
  category: "network_edge",
  product_slug: "nodejs",
}

// The watchlist is the operator's and no feed's, and the CSV form is always refused.
const paths = [...weaknessRoutes, ...scoringRoutes, ...lifecycleRoutes, ...exploitationRoutes, ...attributionRoutes]
  .filter(({ path }) => !/\/admin\/|enterprise-critical|\.csv$/.test(path))
  .map(({ path }) => path.replace(/:(\w+)/g, (_, name) => examples[name]))

let loaded
let empty

beforeAll(async () => {
  loaded = await startApp({}, embeddedDatabase())
  empty = await startApp({}, { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: scratchFolder() })
})
afterAll(() => Promise.all([loaded.stop(), empty.stop()]))

it.each(paths)("%s answers from the feeds, and says so when they are not loaded", async (path) => {
  const [known, unknown] = await Promise.all([loaded, empty].map((app) => app.request("GET", path, { as: app.admin })))
  expect(known.status).toBe(200)
  if (path.endsWith("/attack-techniques")) {
    expect([known.body.attack_techniques.state, unknown.body]).toEqual(["corroborated", { cve_id: examples.cve_id }])
  } else expect(unknown.status).toBe(path.includes("by-technique") ? 404 : 503)
})

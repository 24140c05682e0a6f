import { expect, it } from "vitest"
import { checkData } from "./data-checks.ts"

const fresh = { freshness: "fresh", last_error: null, last_success: "2026-01-01T00:00:00.000Z", age_seconds: 0 }
const [missing, stale] = [{ freshness: "missing" }, { freshness: "stale" }]
const down = { last_error: "answered 503" }

it.each([
  [{}, []],
  [{ kev: missing }, ["kev failed"]],
  [{ kev: stale, "osv-go": stale, epss: stale }, ["osv-go failed", "kev failed", "epss warning"]],
  [{ "osv-npm": missing, "osv-go": missing }, ["advisories failed"]],
  [{ "osv-go": missing, epss: missing }, ["advisories warning"]],
  [{ "osv-go": { ...missing, ...down } }, ["advisories warning", "osv-go failed"]],
  [{ "osv-go": down }, ["osv-go warning"]],
])("finds in %j: %j", (faults, expected) => {
  const names = ["osv-npm", "osv-go", "kev", "epss"]
  const sources = names.map((name) => ({ name, essential: name !== "epss", ...fresh, ...faults[name] }))
  expect(checkData(sources).map(({ check, state }) => `${check} ${state}`)).toEqual(expected)
})

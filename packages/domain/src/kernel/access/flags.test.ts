import { expect, it } from "vitest"
import { flagNames, resolveFlag, resolveFlags } from "./flags.ts"

const sources = (preset, environment = {}, stored = {}) => ({
  preset,
  environment: new Map(Object.entries(environment)),
  stored: new Map(Object.entries(stored)),
})

it("takes the environment, then the stored value, then the preset", () => {
  const name = "enable_extended_fields"
  expect(resolveFlag(name, sources("recommended", { [name]: true }, { [name]: false }))).toEqual({
    enabled: true,
    source: "environment",
  })
  expect(resolveFlag(name, sources("recommended", {}, { [name]: false }))).toEqual({ enabled: false, source: "stored" })
  expect(resolveFlag(name, sources("recommended"))).toEqual({ enabled: true, source: "preset" })
})

it("leaves two flags off in the recommended preset, and two on in the other", () => {
  const on = resolveFlags(sources("recommended"))
  expect(flagNames.filter((name) => !on.has(name))).toEqual([
    "enable_cve_search_gating_v2",
    "enable_org_adopt_and_merge",
  ])
  expect([...resolveFlags(sources("spec"))]).toEqual(["enable_scf_seat_licensing", "int_api_enabled"])
})

import { expect, it } from "vitest"
import { GapCode } from "../../policy/gaps/gaps.ts"
import { agentVerdict } from "./agent-decision.ts"
import { lockfileVerdict } from "./locked-install.ts"

const whole = { doubts: [], tampered: [], isEstimate: false, doesMore: false }

it.each(GapCode.literals)("the agent hook asks for the gap %s", (code) => {
  expect(agentVerdict({ results: [], gaps: [{ code }] }, whole).decision).toBe("ask")
})

it("a lockfile stops an install for the gaps of data and addresses, unless it fails open or installs nothing", () => {
  const stopping = (how) =>
    GapCode.literals.filter((code) => lockfileVerdict({ results: [], gaps: [{ code }] }, how).exitCode === 3)
  expect(stopping({ installs: true, failOpen: false })).toEqual([
    "not_synced",
    "missing_kev",
    "sample_data",
    "newer_than_data",
    "unknown_address",
    "unknown_fact",
  ])
  expect([stopping({ installs: true, failOpen: true }), stopping({ installs: false, failOpen: false })]).toEqual([
    [],
    [],
  ])
})

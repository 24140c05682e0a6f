import { expect, it } from "vitest"
import { admitsException, fileAdmitsException } from "./admits-exception.ts"

const blocked = { action: "block", decided_by: { kind: "rule" }, mpi: { threat_type: "" } }

it.each([
  ["a rule's block", true, {}],
  ["a rule's hold", true, { action: "require_approval" }],
  ["a warning", false, { action: "warn" }],
  ["a floor", false, { decided_by: { kind: "floor" } }],
  ["malware", false, { mpi: { threat_type: "malware" } }],
  ["a hold for want of a fact", false, { action: "require_approval", on_known_facts: { action: "allow" } }],
])("an exception is the way out of %s: %s", (_, expected, change) => {
  expect(admitsException({ ...blocked, ...change })).toBe(expected)
})

it("says the same of a file that the proxy refuses", () => {
  const files = [{}, { floor: true }, { malware: true }, { gap: { code: "unknown_fact" } }]
  expect(files.map(fileAdmitsException)).toEqual([true, false, false, false])
})

import { expect, it } from "vitest"
import { affectedVersionsOf } from "./affected-versions.ts"

it.each([
  ["introduced 0, fixed 1.2.6", [], ["<1.2.6"]],
  ["introduced 0", ["1.0.0"], ["*"]],
  ["introduced 1.0.0, last_affected 1.4.0", ["1.4.0", "3.0.0"], [">=1.0.0 <=1.4.0", "3.0.0"]],
  ["fixed 2.1.0, introduced 1.0.0, introduced 2.0.0, fixed 1.10.0", [], [">=1.0.0 <1.10.0", ">=2.0.0 <2.1.0"]],
  ["introduced 1.0.0, limit 2.0.0", [], [">=1.0.0 <2.0.0"]],
  ["introduced long-ago, fixed 1.0.0", ["0.5.0"], ["introduced long-ago, fixed 1.0.0", "0.5.0"]],
])("spells %s with %j listed", (events, versions, expected) => {
  const advisory = { versions, ranges: [events.split(", ").map((event) => event.split(" "))] }
  expect(affectedVersionsOf("npm", [advisory, { ...advisory }])).toEqual(expected)
})

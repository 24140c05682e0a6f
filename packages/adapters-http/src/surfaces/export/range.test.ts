import { expect, it } from "vitest"
import { rangeOf } from "./range.ts"

it.each([
  ["bytes=0-0", { start: 0, end: 1 }],
  ["bytes=10-19", { start: 10, end: 20 }],
  ["Bytes=90-", { start: 90, end: 100 }],
  ["bytes=90-99999999999999999999", { start: 90, end: 100 }],
  ["bytes=-10", { start: 90, end: 100 }],
  ["bytes=-500", { start: 0, end: 100 }],
  ["bytes=100-", "unsatisfiable"],
  ["bytes=-0", "unsatisfiable"],
  ["bytes=20-10", "whole"],
  ["bytes=0-1,5-6", "whole"],
  ["bytes=-", "whole"],
  ["lines=1-2", "whole"],
  [undefined, "whole"],
])("%s of 100 bytes is %j", (header, range) => {
  expect(rangeOf(header, 100)).toEqual(range)
})

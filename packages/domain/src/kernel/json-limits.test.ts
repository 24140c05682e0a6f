import { expect, it } from "vitest"
import { jsonExcess } from "./json-limits.ts"

it.each([
  ['{"a":[1,2]}', undefined],
  ['["[[[,,,,", "\\"[[[,,,,"]', undefined],
  ['["\\\\",[[]]]', "is nested more than 2 levels deep"],
  ["[1,2,3,4,5]", "has more than 4 values"],
  ['["never closed', undefined],
])("judges %s by what stands outside its strings", (text, excess) => {
  expect(jsonExcess(text, { depth: 2, values: 4 })).toBe(excess)
})

it.each([
  ['{"a":[1,2],"b":[[1,2],[3,4]]}', undefined],
  ['{"a":[[1,2],2,3]}', "too wide"],
  ['{"a":1,"b":{},"c":3}', "too wide"],
  ['{"files": [1,2,3,4]}', undefined],
])("counts the members of each array and object of %s", (text, excess) => {
  const members = { most: 2, except: /"files": $/, cause: () => "too wide" }
  expect(jsonExcess(text, { depth: 9, values: 99, members })).toBe(excess)
})

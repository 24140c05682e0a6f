import { expect, it } from "vitest"
import { baseScore, scoreOfVectors } from "./cvss.ts"

const v4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N"
const v3 = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"

it.each([
  ["AV:N/AC:L/Au:N/C:P/I:P/A:P", 7.5],
  [`${v3}/E:U`, 9.8],
  [v4, 9.3],
  [`${v4}/E:U`, 9.3],
  ["CVSS:3.1/AV:N", null],
  ["medium", null],
])("the base score of %s is %s", (vector, score) => {
  expect(baseScore(vector)).toBe(score)
})

it("takes the newest CVSS version, even when it scores lower", () => {
  expect(scoreOfVectors([v3, v4, "junk"])).toBe(9.3)
})

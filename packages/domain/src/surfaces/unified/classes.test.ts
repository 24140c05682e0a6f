import fc from "fast-check"
import { expect, test } from "vitest"
import { severityOfScore } from "../../packages/advisories/severity.ts"
import { confidenceClass, severityClass } from "./classes.ts"

const between = (min, max, open = {}) => fc.double({ min, max, noNaN: true, ...open })

/** Written out, and not read from the code: the class, its lowest percent, and the next class's. */
const classes = [
  ["VERY_LOW", 0, 25],
  ["LOW", 25, 50],
  ["MODERATE", 50, 75],
  ["HIGH", 75, 90],
  ["VERY_HIGH", 90, 100],
]

test.each(classes)("%s holds every fraction and every percentage from %d up to %d", (name, from, until) => {
  const fractions = between(from / 100, until / 100, { maxExcluded: true })
  const percentages = between(Math.max(from, 1.0001), until - 1e-9)
  fc.assert(fc.property(fc.oneof(fractions, percentages), (value) => confidenceClass(value) === name))
})

test.each(classes.slice(1).map(([name, from], index) => [from, classes[index][0], name]))(
  "the cut at %d lies between %s and %s, and belongs to the higher",
  (cut, below, above) => {
    expect([cut, cut / 100].map(confidenceClass)).toEqual([above, above])
    fc.assert(
      fc.property(between(1e-9, 1), (step) => {
        expect([cut - step, (cut - step) / 100].map(confidenceClass)).toEqual([below, below])
        expect([cut + step, (cut + step) / 100].map(confidenceClass)).toEqual([above, above])
      }),
    )
  },
)

test("1 is a fraction, and what is above it a percentage", () => {
  expect([1, 1.0001, 100].map(confidenceClass)).toEqual(["VERY_HIGH", "VERY_LOW", "VERY_HIGH"])
})

test("no value is UNKNOWN, and zero is not", () => {
  expect([null, undefined, Number.NaN, 0].map(confidenceClass)).toEqual(["UNKNOWN", "UNKNOWN", "UNKNOWN", "VERY_LOW"])
})

test.each([
  ["NONE", 0, 0],
  ["LOW", 1, 39],
  ["MODERATE", 40, 69],
  ["HIGH", 70, 89],
  ["CRITICAL", 90, 100],
])("severity %s is every CVSS score from %d to %d tenths", (name, lowest, highest) => {
  for (let tenths = lowest; tenths <= highest; tenths++) expect(severityClass(severityOfScore(tenths / 10))).toBe(name)
})

test("no score is UNKNOWN", () => expect(severityClass(severityOfScore(null))).toBe("UNKNOWN"))

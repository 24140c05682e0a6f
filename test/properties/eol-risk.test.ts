import { eolRisk } from "@glacis/domain/intel/scoring/formulas/eol-risk"
import fc from "fast-check"
import { expect, it } from "vitest"

const numbers = {
  daysPastEol: fc.integer({ min: -5000, max: 5000 }),
  unfixedCves: fc.nat(500),
  worstCvss: fc.double({ min: 0, max: 10, noNaN: true }),
  kevCves: fc.nat(10),
}
const inputs = fc.record(
  Object.fromEntries(
    Object.entries({ ...numbers, hasReplacement: fc.boolean() }).map(([name, value]) => [name, fc.option(value)]),
  ),
)
const scoreOf = (given) => eolRisk(given).score

it("stays between 0 and 100, and reaches both", () => {
  fc.assert(fc.property(inputs, (given) => scoreOf(given) >= 0 && scoreOf(given) <= 100))
  expect(scoreOf({ daysPastEol: -365, unfixedCves: 0, worstCvss: 0, kevCves: 0, hasReplacement: true })).toBe(0)
  expect(scoreOf({ daysPastEol: 730, unfixedCves: 50, worstCvss: 10, kevCves: 9, hasReplacement: false })).toBe(100)
})

it.each(Object.keys(numbers))("never falls as %s becomes known or grows", (name) => {
  fc.assert(
    fc.property(inputs, numbers[name], numbers[name], (given, a, b) => {
      const scores = [null, Math.min(a, b), Math.max(a, b)].map((value) => scoreOf({ ...given, [name]: value }))
      expect(scores).toEqual(scores.toSorted((x, y) => x - y))
    }),
  )
})

it("is higher with no release to move to", () => {
  const withReplacement = (given, hasReplacement) => scoreOf({ ...given, hasReplacement })
  fc.assert(fc.property(inputs, (given) => withReplacement(given, false) > withReplacement(given, true)))
})

it("reports exactly the absent inputs as absent", () => {
  const absent = (values) => Object.values(values).filter((value) => value === null).length
  fc.assert(fc.property(inputs, (given) => absent(eolRisk(given).components) === absent(given)))
})

import fc from "fast-check"
import { expect, it } from "vitest"
import { compileLookalikes, oneSlipApart } from "./typosquat.ts"

const lookalike = compileLookalikes({
  targets: ["lodash", "cross-env", "react", "@types/node", "ms"],
  established: ["preact"],
})

it.each([
  ["lodahs", "lodash"],
  ["1odash", "lodash"],
  ["lodashh", "lodash"],
  ["crossenv", "cross-env"],
  ["@typse/node", "@types/node"],
  ["lodash", null],
  ["preact", null],
  ["@types/note", null],
  ["mz", null],
  ["constructor", null],
])("takes %s for an imitation of %s", (name, target) => expect(lookalike(name)).toBe(target))

const slipsOf = (word) =>
  [...Array(word.length + 1).keys()].flatMap((at) => [
    word.slice(0, at) + word.slice(at + 1),
    word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
    ...[..."abc"].flatMap((letter) => [0, 1].map((dropped) => word.slice(0, at) + letter + word.slice(at + dropped))),
  ])

it("agrees with the list of all slips", () => {
  const word = fc.stringMatching(/^[abc]{0,5}$/)
  fc.assert(
    fc.property(word, word, (a, b) => oneSlipApart(a, b) === (a !== b && slipsOf(a).includes(b))),
    { numRuns: 3000 },
  )
})

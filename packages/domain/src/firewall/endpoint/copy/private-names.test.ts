import fc from "fast-check"
import { expect, it } from "vitest"
import { matchesGlob } from "../../../policy/rules/glob.ts"
import { concealGlobs, matchesConcealed } from "./private-names.ts"

const digest = (text) => Buffer.from(text).toString("hex")
const textOf = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 })

it("matches the names that the glob does", () => {
  fc.assert(
    fc.property(textOf("a", "b", "*", "?"), textOf("a", "b"), (glob, name) => {
      const concealed = concealGlobs([glob], digest)
      expect(matchesConcealed(concealed, { ecosystem: "npm", name }, digest)).toBe(matchesGlob(glob, name))
    }),
    { numRuns: 1000 },
  )
})

it("spells a glob as each ecosystem spells its names", () => {
  const concealed = concealGlobs(["Acme_*"], digest)
  const isPrivate = (ecosystem) => matchesConcealed(concealed, { ecosystem, name: "acme-tools" }, digest)
  expect(["PyPI", "Go"].map(isPrivate)).toEqual([true, false])
})

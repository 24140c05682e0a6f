import { expect, it, vi } from "vitest"
import { memoised } from "./memoised.ts"

it("computes once for each input, and starts afresh past its limit", () => {
  const compute = vi.fn((text) => (text === "none" ? null : text.length))
  const lengthOf = memoised(2, compute)
  expect(["a", "none", "a", "none", "abc", "a"].map((text) => lengthOf(text))).toEqual([1, null, 1, null, 3, 1])
  expect(compute.mock.calls.flat()).toEqual(["a", "none", "abc", "a"])
})

it("tells inputs apart by their keys", () => {
  const copyOf = memoised(9, structuredClone, ({ id }) => id)
  expect(copyOf({ id: "a" })).toBe(copyOf({ id: "a" }))
  expect(copyOf({ id: "b" })).toEqual({ id: "b" })
})

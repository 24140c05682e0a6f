import { expect, it } from "vitest"
import { findRelease } from "./listing.ts"

const found = (ecosystem, listed, asked) =>
  findRelease(ecosystem, { releases: listed.map((version) => ({ version })), tags: {} }, asked)?.version

it.each([
  ["PyPI", "1.0", "1.0.0"],
  ["PyPI", "1.10", "v0!01.010"],
  ["PyPI", "2.1a0", "2.1.0-ALPHA"],
  ["PyPI", "2.1.post3", "2.1-3"],
  ["PyPI", "2.1+cu.12", "2.1+CU-12"],
  ["npm", "1.2.3", "v1.2.3+build.45"],
])("takes %s's %s and %s for one release", (ecosystem, one, other) => {
  expect([found(ecosystem, [one], other), found(ecosystem, [other], one)]).toEqual([one, other])
})

it("tells apart versions that share their digits", () => {
  expect(found("npm", ["1.2.30", "12.3.0", "1.2.3-0", "1.2.3"], "v1.2.3")).toBe("1.2.3")
  expect(found("PyPI", ["1.10", "11", "1.1+local"], "1.1.0")).toBeUndefined()
})

import { survey } from "@glacis/adapters-formats/inventory/survey"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { json, lines } from "../support/lockfiles.ts"
import { manifests } from "../support/manifests.ts"
import { mutants, oddities, swollen, withValue } from "./support/mutate.ts"
import { crashWords, faultsOf } from "./support/survive.ts"

const surveyOf = (texts) => {
  const files = texts.map(([path, text]) => ({ path, bytes: Buffer.from(text) }))
  return Effect.runSync(survey({ files, openIncluded: () => Effect.undefined })).inventory
}

const oddDocuments = (text) =>
  /^\{\s*"/.test(text)
    ? oddities(JSON.parse(text)).map((change) => JSON.stringify(withValue(JSON.parse(text), ...change)))
    : []

it.each(manifests)("$path is covered, or a gap with a cause and a remedy", ({ path, text, covered }) => {
  const inputs = [...mutants([text], 100), ...oddDocuments(text), ...swollen([text], 20, 150_000)]
  const faults = faultsOf(inputs, (input) => {
    const { unchecked, broken } = surveyOf([[path, input], ...(covered ? [covered] : [])])
    // A manifest whose own packages are judged has a lockfile's limits.
    expect(broken.filter(({ reason }) => !reason.includes("has a line of more than"))).toEqual([])
    for (const { reason, remedy, gap } of unchecked.filter(({ file }) => file === path)) {
      expect(reason).not.toMatch(crashWords)
      expect(reason.length).toBeLessThan(1000)
      if (gap === "unread_dependencies") expect(remedy).toBeTypeOf("string")
    }
  })
  expect(faults).toEqual([])
})

it("no pattern of a workspace makes a project outside it a member, or takes long", () => {
  const patterns = ["libs/{a,b}/**/*-x", `libs/${"**/".repeat(3000)}z`, `libs/${"*a".repeat(3000)}b`]
  const faults = faultsOf(
    [...patterns, ...mutants(patterns.slice(0, 1), 300), ...swollen(patterns, 20, 30_000)],
    (input) => {
      const { unchecked } = surveyOf([
        ["yarn.lock", lines("# yarn lockfile v1", "a@^1:", '  version "1.0.0"')],
        ["top/package.json", json({ workspaces: [input] })],
        ["package.json", json({ workspaces: [`top/x${input.replaceAll("..", "")}`] })],
        [`top/libs/${"a/".repeat(200)}package.json`, json({ dependencies: { a: "^1" } })],
      ])
      expect(unchecked).toHaveLength(1)
    },
  )
  expect(faults).toEqual([])
})

import { Schema } from "effect"
import { expect, it } from "vitest"
import { project } from "./projector.ts"
import { extended, OpenStruct, open, visibleFrom } from "./visibility.ts"

const Inner = Schema.Struct(visibleFrom("pro", { score: Schema.Finite }))
const Reply = Schema.Struct({
  ...open({ block: Inner, rows: Schema.Array(Schema.NullOr(Inner)), byName: Schema.Record(Schema.String, Inner) }),
  ...extended({ extra: Schema.String }),
  forgotten: Schema.String,
})
const value = {
  block: { score: 1 },
  rows: [null, { score: 2 }],
  byName: { a: { score: 3 } },
  extra: "x",
  forgotten: "y",
  undeclared: 1,
}
const seenBy = (audience, ...flags) => project(Reply, { audience, flags: new Set(flags) }, value)

it("leaves a public container present but empty, at any depth", () => {
  expect(seenBy("registered")).toEqual({ block: {}, rows: [null, {}], byName: { a: {} } })
  expect(seenBy("pro")).toEqual({ block: { score: 1 }, rows: [null, { score: 2 }], byName: { a: { score: 3 } } })
})

it("shows a field without a visibility on the internal plane alone, and an undeclared one nowhere", () => {
  expect(Object.keys(seenBy("enterprise", "enable_extended_fields"))).toEqual(["block", "rows", "byName", "extra"])
  expect(Object.keys(seenBy("internal"))).toEqual(["block", "rows", "byName", "forgotten"])
})

it("shows an unknown tier the least", () => {
  expect(seenBy("platinum")).toEqual(seenBy("anonymous"))
})

it("refuses a union that it could not shape safely", () => {
  const union = Schema.Union([Inner, OpenStruct({ name: Schema.String })])
  expect(() => project(union, { audience: "pro", flags: new Set() }, {})).toThrow("one struct at most")
})

it("follows a set of flags that changes between calls", () => {
  const view = { audience: "pro", flags: new Set(["enable_extended_fields"]) }
  expect(project(Reply, view, value)).toHaveProperty("extra")
  view.flags.clear()
  expect(project(Reply, view, value)).not.toHaveProperty("extra")
})

it.each([
  ["a class", Schema.Class("Inner")(Inner.fields)],
  ["an Option", Schema.Option(Inner)],
  ["a Map", Schema.ReadonlyMap(Schema.String, Inner)],
])("refuses a struct in %s, whose hidden fields it would pass on", (_, inner) => {
  expect(() => project(OpenStruct({ inner }), { audience: "free", flags: new Set() }, {})).toThrow("plain structs")
})

it("gives the same bytes whether a struct had to be copied or not, and leaves the value as it was", () => {
  const Pair = OpenStruct({ first: Schema.Int, inner: Inner })
  const bytesOf = (given) => JSON.stringify(project(Pair, { audience: "free", flags: new Set() }, Object.freeze(given)))
  const inner = { score: 1 }
  class Row {
    first = 1
    inner = {}
    toJSON() {
      return "secret"
    }
  }
  const spellings = [{ first: 1, inner }, { inner, first: 1 }, { first: 1, inner: {}, other: 2 }, new Row()]
  expect(new Set(spellings.map(bytesOf))).toEqual(new Set(['{"first":1,"inner":{}}']))
})

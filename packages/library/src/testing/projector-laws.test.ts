import { project } from "@glacis/domain/kernel/shaping/projector"
import { OpenStruct, open, visibleFrom } from "@glacis/domain/kernel/shaping/visibility"
import { Schema } from "effect"
import fc from "fast-check"
import { expect, it } from "vitest"
import { projectorLaws, unlabelledFields } from "./projector-laws.ts"

const fields = { ...open({ id: Schema.String }), ...visibleFrom("pro", { score: Schema.Finite }) }
const Shape = OpenStruct({
  items: Schema.Array(Schema.Struct(fields)),
  pair: Schema.Tuple([Schema.String, Schema.Struct(fields)]),
})

const brokenLaws = (...subject) =>
  projectorLaws(...subject)
    .filter(({ property }) => fc.check(property, { endOnFailure: true }).failed)
    .map(({ name }) => name)

const noLeak = "has the same bytes whatever the hidden fields hold"
const as = (audienceOf) => (schema, view, value) =>
  project(schema, { ...view, audience: audienceOf(view.audience) }, value)

it("holds for a sound shape", () => expect(brokenLaws(Shape)).toEqual([]))

it.each([
  ["copies everything", (_schema, _view, value) => value, noLeak],
  ["takes registered for pro", as((audience) => (audience === "registered" ? "pro" : audience)), noLeak],
  ["trusts a tier in capitals", as((audience) => audience.toLowerCase()), "shows an unknown tier the least"],
  [
    "forgets enterprise",
    as((audience) => (audience === "enterprise" ? "free" : audience)),
    "shows a higher tier all that it shows a lower one",
  ],
  ["drops everything", () => ({}), "invents no value, and loses none that may be seen"],
  ["wraps its result", (...call) => ({ data: project(...call) }), "is the same when shaped twice"],
])("catches a projector that %s", (_, projector, law) => expect(brokenLaws(Shape, projector)).toContain(law))

it.each([
  ["a class", Schema.Class("Scored")(fields)],
  ["an Option", Schema.Option(Schema.Struct(fields))],
])("catches a shape that keeps tiered fields in %s", (_, inner) => {
  expect(brokenLaws(OpenStruct({ inner }))).toContain(noLeak)
})

it("names the fields that have no visibility", () => {
  const Forgetful = OpenStruct({
    items: Schema.NullOr(Schema.Array(Schema.Struct({ ...fields, note: Schema.String }))),
  })
  expect([unlabelledFields(Shape), unlabelledFields(Forgetful)]).toEqual([[], ["items.note"]])
})

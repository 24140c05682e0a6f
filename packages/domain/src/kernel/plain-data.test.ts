import { Schema } from "effect"
import { expect, test } from "vitest"
import { maybe, maybeMap } from "./lenient.ts"
import { documentDecoder, isDecodedAlready } from "./plain-data.ts"
import { FilledText, Optional } from "./text.ts"

const Item = Schema.Struct({
  name: FilledText(3),
  kind: Optional(Schema.Literals(["a", "b"])),
  dev: maybe(Schema.Boolean),
  pins: maybeMap(Schema.Union([Schema.String, Schema.Struct({ version: Schema.String })])),
})
const Items = Schema.NonEmptyArray(Item).check(Schema.isMaxLength(2))

const scalars = [undefined, null, true, 1, "", " ", "a", "long", "\0"]
const values = [...scalars, [], {}, ...scalars.flatMap((x) => [{ x }, { x: { version: x } }])]
const items = [
  ...values,
  ...Object.keys(Item.fields).flatMap((key) => values.map((value) => ({ name: "a", [key]: value }))),
]

test("agrees with the schema on each value of each field, and on each length", () => {
  const lists = [...values, ...items.flatMap((item) => [[item], [{ name: "a" }, item], [item, item, item]])]
  const fitting = lists.filter(isDecodedAlready(Items, "refuse"))
  expect(fitting.length).toBeGreaterThan(20)
  expect(fitting).toEqual(lists.filter(Schema.is(Items)))
  expect(fitting.map((list) => Schema.decodeUnknownSync(Items)(list))).toEqual(fitting)
})

test("other keys are refused only when asked", () => {
  expect(isDecodedAlready(Item, "refuse")({ name: "a", other: 1 })).toBe(false)
  expect(isDecodedAlready(Item, "allow")({ name: "a", other: 1 })).toBe(true)
})

test("what converts, and what is wrong, is left to the schema", () => {
  expect(documentDecoder(Schema.Struct({ n: maybe(Schema.Trim) }))({ n: " 1" })).toEqual({ n: "1" })
  expect(() => documentDecoder(Item)({ name: 1 })).toThrow(/Expected string.*name/s)
})

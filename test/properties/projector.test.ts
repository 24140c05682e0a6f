import { routes } from "@glacis/adapters-http/api/routes"
import { projectorLaws, unlabelledFields } from "@glacis/library/entries/testing"
import fc from "fast-check"
import { describe, expect, it } from "vitest"

const nameOf = ({ method, path }) => `${method} ${path}`
const replies = [...new Map(routes.map((route) => [route.useCase.output, nameOf(route)]))]

describe.each(replies.map(([schema, name]) => [name, schema]))("the reply of %s", (_, schema) => {
  for (const { name, property } of projectorLaws(schema)) it(name, () => fc.assert(property, { numRuns: 15 }))
})

it("has no field without a visibility: one for the internal plane alone says so", () => {
  expect(replies.flatMap(([schema, name]) => unlabelledFields(schema).map((path) => `${name} ${path}`))).toEqual([])
})

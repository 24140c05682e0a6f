import { deepStrictEqual } from "node:assert/strict"
import { test } from "node:test"
import fc from "fast-check"
import { projectorLaws, unlabelledFields } from "glacis/testing"
import { Summary } from "./summary.js"

for (const { name, property } of projectorLaws(Summary)) test(`a summary ${name}`, () => fc.assert(property))

test("every field of a summary has a tier", () => deepStrictEqual(unlabelledFields(Summary), []))

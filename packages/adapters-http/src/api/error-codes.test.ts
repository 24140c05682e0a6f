import { readFileSync } from "node:fs"
import * as errors from "@glacis/domain/kernel/errors"
import { expect, it } from "vitest"
import { errorResponse } from "../server/responses.ts"
import { errorMeanings } from "./error-codes.ts"
import { readProblem, refusalOf } from "./read-refusal.ts"

const detail = "Any words"
const linkage = { status: "exact", signals: [], sources: ["MAL-1"] }

it.each([
  new errors.Refused({ detail, linkage }),
  new errors.Unauthenticated({ detail }),
  new errors.Forbidden({ detail }),
  new errors.NotFound({ detail }),
  errors.noSuchFeature(),
  new errors.Conflict({ detail }),
  new errors.NeedsAcknowledgement({ detail, linkage }),
  new errors.TooLarge({ detail }),
  errors.invalidField("name", detail),
])("reads $code back as the error that was sent", (error) => {
  const { status, headers, body } = errorResponse(error)
  const read = refusalOf(status, new Headers(headers), readProblem(new TextDecoder().decode(body.body)))
  expect({ ...read }).toEqual({ ...error })
})

it("documents every code", () => {
  const rows = readFileSync("docs/api.md", "utf8").matchAll(/^\| `(\w+)` \| \d{3} \| (.+) \|$/gm)
  expect(Object.fromEntries([...rows].map(([, code, meaning]) => [code, meaning]))).toEqual(errorMeanings)
})

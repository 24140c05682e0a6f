import { extendedErrorFields } from "@glacis/domain/kernel/shaping/extended-errors"
import { Effect } from "effect"
import { HttpBody, HttpServerResponse } from "effect/http"
import { errorCodeHeader } from "../api/error-codes.ts"

/**
 * Repeats an error's code in its body, as an extended field. That is done for all routes in this one place, so that
 * a switched-off feature cannot come to differ from an unknown path.
 */
export const addErrorCodeField = <E, R>(answer: Effect.Effect<HttpServerResponse.HttpServerResponse, E, R>) =>
  Effect.flatMap(answer, (response) => {
    const { body, headers } = response
    const code = headers[errorCodeHeader]
    if (code === undefined || body._tag !== "Uint8Array") return Effect.succeed(response)
    return Effect.map(extendedErrorFields({ code }), (fields) => {
      if (fields === undefined) return response
      const problem: object = JSON.parse(new TextDecoder().decode(body.body))
      return HttpServerResponse.setBody(response, HttpBody.jsonUnsafe({ ...problem, ...fields }))
    })
  })

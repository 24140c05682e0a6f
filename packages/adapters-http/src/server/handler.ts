import { invoke } from "@glacis/domain/kernel/access/gate"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { RateState } from "@glacis/domain/kernel/metering/rate-limit"
import { Cause, Effect } from "effect"
import type { HttpServerRequest } from "effect/http"
import type { Route } from "../api/route.ts"
import { hasEndedSession, identify } from "../identity/identify.ts"
import { clearSessionCookie } from "../identity/session-cookie.ts"
import { identifyInternal } from "../surfaces/internal/identify.ts"
import { timing } from "./metrics.ts"
import { inputReader } from "./read-input.ts"
import { errorResponse, httpErrorResponse, jsonResponse, rateHeaders } from "./responses.ts"

export const handlerOf = <R>(route: Route<R>) => {
  const { useCase, status, failure, finish } = route
  const input = inputReader(route)
  const timed = timing(route)
  return (request: HttpServerRequest.HttpServerRequest) => {
    let rate: RateState | undefined
    const onRate = (state: RateState): void => {
      rate = state
    }
    let writes: Effect.Effect<void, Unavailable> = Effect.void
    const beforeSending = (write: typeof writes): void => {
      writes = Effect.andThen(writes, write)
    }
    const { policy } = useCase
    return (
      policy.plane === "internal"
        ? invoke(useCase, { identify: identifyInternal(request, policy), input, onRate })
        : invoke(useCase, { identify: identify(request, policy), input, onRate, beforeSending, countsAs: "rest_calls" })
    ).pipe(
      Effect.map((reply) => {
        const response = jsonResponse(status, reply, rateHeaders(rate))
        return finish?.(response, reply, request) ?? response
      }),
      Effect.tap(() => writes),
      Effect.tapErrorTag("Unavailable", ({ cause }) =>
        cause ? Effect.logError(`${useCase.name} failed`, cause) : Effect.void,
      ),
      Effect.catch((error) => {
        const response = errorResponse(error, rateHeaders(rate))
        return Effect.succeed(hasEndedSession(request, useCase.policy, error) ? clearSessionCookie(response) : response)
      }),
      Effect.catchDefect((defect) =>
        Effect.logError(`${useCase.name} failed`, Cause.die(defect)).pipe(
          Effect.as(httpErrorResponse("internal_error", failure, rateHeaders(rate))),
        ),
      ),
      timed,
    )
  }
}

import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { callerRefusal } from "@glacis/domain/kernel/access/policy"
import { LimitReached } from "@glacis/domain/kernel/errors"
import { chargeRate, type RateState } from "@glacis/domain/kernel/metering/rate-limit"
import { Effect } from "effect"
import type { HttpServerRequest } from "effect/http"
import { kibibytes } from "../api/route.ts"
import { identify } from "../identity/identify.ts"
import { timing } from "../server/metrics.ts"
import { readJsonBody } from "../server/read-input.ts"
import { errorResponse, jsonResponse, rateHeaders } from "../server/responses.ts"
import { graphqlRoute } from "./route.ts"

const { policy, input: Body } = graphqlRoute.useCase

/** Loaded by the first query, which keeps the libraries out of the server's start. */
const engine = Effect.promise(() => import("./answer.ts"))

const timed = timing(graphqlRoute)

export const graphqlHandler = (request: HttpServerRequest.HttpServerRequest) => {
  let rate: RateState | undefined
  const onRate = (state: RateState | undefined): void => {
    if (state !== undefined && state.used >= (rate?.used ?? 0)) rate = state
  }
  return Effect.gen(function* () {
    const flagStore = yield* FlagStore
    const caller = yield* identify(request, policy)
    const refusal = callerRefusal(policy, caller, (yield* flagStore.current).enabled)
    if (refusal !== undefined) {
      onRate(yield* chargeRate(caller, 0))
      return yield* refusal
    }

    const outcome = yield* readJsonBody(request, kibibytes(64)).pipe(
      Effect.flatMap((body) => decodeInput(Body, body)),
      Effect.flatMap((body) => Effect.flatMap(engine, ({ answerRequest }) => answerRequest(body, caller, onRate))),
      Effect.exit,
    )
    // A request that reached no use case, such as a faulty one or introspection, still counts once.
    const charged = rate === undefined ? yield* chargeRate(caller, 1) : undefined
    onRate(charged)
    if (charged?.granted === false) {
      return yield* new LimitReached({ detail: "Rate limit exceeded", retryAfterSeconds: charged.retryAfterSeconds })
    }

    const { status, result, refusedWhole } = yield* outcome
    return refusedWhole === undefined
      ? jsonResponse(status, result, rateHeaders(rate))
      : jsonResponse(429, result, { ...rateHeaders(rate), "retry-after": String(refusedWhole.retryAfterSeconds) })
  }).pipe(
    Effect.catch((error) => Effect.succeed(errorResponse(error, rateHeaders(rate)))),
    timed,
  )
}

import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { AttackTechniques, techniqueViewer } from "@glacis/domain/intel/weakness/techniques/technique-view"
import type { Caller } from "@glacis/domain/kernel/access/caller"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { invoke } from "@glacis/domain/kernel/access/gate"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import type { DomainError, LimitReached } from "@glacis/domain/kernel/errors"
import type { RateState } from "@glacis/domain/kernel/metering/rate-limit"
import { extendedErrorFields } from "@glacis/domain/kernel/shaping/extended-errors"
import { project } from "@glacis/domain/kernel/shaping/projector"
import DataLoader from "dataloader"
import { Cause, Effect, FiberSet } from "effect"
import { pascalToSnake } from "effect/String"
import { GraphQLError } from "graphql"
import { statusOf } from "../server/responses.ts"
import { withBatchedLookups } from "./batched-lookups.ts"
import { execute } from "./execute.ts"
import type { Query } from "./queries.ts"

const toFieldError = Effect.fnUntraced(function* (error: DomainError) {
  return new GraphQLError(error.detail, {
    extensions: {
      code: pascalToSnake(error._tag).toUpperCase(),
      status: statusOf(error),
      ...(error._tag === "LimitReached" && { retry_after: error.retryAfterSeconds }),
      ...(yield* extendedErrorFields({ error_code: error.code })),
    },
  })
})

const callOf = (caller: Caller, onRate: (rate: RateState) => void, { useCase }: Query, input: object) =>
  invoke(useCase, {
    identify: Effect.succeed(caller),
    input: decodeInput(useCase.input, input),
    onRate,
    countsAs: "graphql_calls",
  })

const techniqueBlocks = Effect.fnUntraced(function* ({ audience }: Caller, cveIds: ReadonlyArray<string>) {
  const flagStore = yield* FlagStore
  const { enabled: flags } = yield* flagStore.current
  const toBlock = yield* techniqueViewer(cveIds, flags)
  return cveIds.map((id) => project(AttackTechniques, { audience, flags }, toBlock(id).attack_techniques))
})

/** Each field of `Query` is a call of its own at the gate, and so pays what it would over REST. */
export const answerRequest = Effect.fnUntraced(function* (
  body: object,
  caller: Caller,
  onRate: (rate: RateState) => void,
) {
  const run = yield* FiberSet.makeRuntimePromise<Effect.Services<ReturnType<typeof callOf>>>()
  const store = withBatchedLookups(yield* CveStore)
  const limitsMet: Array<LimitReached> = []
  let fields = 0

  const answer = (query: Query, input: object): Promise<unknown> => {
    fields++
    const logFailure = (cause: unknown) => Effect.logError(`${query.useCase.name} failed`, cause)
    return callOf(caller, onRate, query, input).pipe(
      Effect.provideService(CveStore, store),
      Effect.tapErrorTag("LimitReached", (error) => Effect.sync(() => limitsMet.push(error))),
      Effect.tapErrorTag("Unavailable", ({ cause }) => (cause ? logFailure(cause) : Effect.void)),
      // An error that a resolver returns counts as thrown.
      Effect.catch((error) => (query.orNull && error._tag === "NotFound" ? Effect.succeed(null) : toFieldError(error))),
      Effect.catchDefect((defect) =>
        Effect.as(logFailure(Cause.die(defect)), new GraphQLError("Internal server error")),
      ),
      run,
    )
  }

  const techniques = new DataLoader((cveIds: ReadonlyArray<string>) =>
    techniqueBlocks(caller, cveIds).pipe(
      Effect.catch((error) => Effect.map(toFieldError(error), (failure) => cveIds.map(() => failure))),
      run,
    ),
  )

  const reply = yield* Effect.promise(() => execute(body, { answer, techniquesOf: (id) => techniques.load(id) }))
  return { ...reply, refusedWhole: limitsMet.length === fields ? limitsMet[0] : undefined }
}, Effect.scoped)

import { Effect, Result } from "effect"
import { Forbidden } from "../../kernel/errors.ts"

/**
 * What a failed call says of the server. A captive portal's 401 is an `outage`; a rate limit or a flag that is off is a
 * `refusal`, since the server is there and has said no.
 */
export type Trouble = "outage" | "refusal" | "revoked"

interface Failure {
  readonly detail: string
}

type LinkState<E> =
  | { readonly name: "online" }
  /** From the first outage until a heartbeat gets through, the copy answers in the server's place. */
  | { readonly name: "away"; readonly cause: E }
  /** Everything is refused, also with `--fail-open`. */
  | { readonly name: "revoked" }

export interface LinkOptions<E> {
  readonly troubleOf: (failure: E) => Trouble
  readonly onAway: (cause: E) => Effect.Effect<void>
  readonly onBack: Effect.Effect<void>
  readonly onRevoked: Effect.Effect<void>
}

const keyRevoked = new Forbidden({
  code: "key_refused",
  detail: "This device's key is revoked. Run `glacis enroll --force`",
})

/** Decides who gives a device its verdicts: the server, the device's copy of its data, or nobody. */
export const serverLink = <E extends Failure>({ troubleOf, onAway, onBack, onRevoked }: LinkOptions<E>) => {
  let state: LinkState<E> = { name: "online" }

  const lose = (failure: E): Effect.Effect<void> => {
    if (troubleOf(failure) === "revoked" && state.name !== "revoked") {
      state = { name: "revoked" }
      return onRevoked
    }
    if (state.name !== "online") return Effect.void
    state = { name: "away", cause: failure }
    return onAway(failure)
  }

  const regain = Effect.suspend(() => {
    const wasOnline = state.name === "online"
    state = { name: "online" }
    return wasOnline ? Effect.void : onBack
  })

  const ask = Effect.fnUntraced(function* <A, E2>(
    fromServer: Effect.Effect<A, E>,
    fromCopy: (outage: E) => Effect.Effect<A, E2>,
  ): Effect.fn.Return<A, E | E2 | Forbidden> {
    const before = state
    if (before.name === "revoked") return yield* keyRevoked
    if (before.name === "away") return yield* fromCopy(before.cause)
    const answer = yield* Effect.result(fromServer)
    if (Result.isSuccess(answer)) return answer.success
    if (troubleOf(answer.failure) === "refusal") return yield* Effect.fail(answer.failure)
    yield* lose(answer.failure)
    return yield* state.name === "revoked" ? keyRevoked : fromCopy(answer.failure)
  })

  return {
    ask,
    isOnline: (): boolean => state.name === "online",
    /** Runs a heartbeat, and takes its outcome for the state of the link. */
    check: (heartbeat: Effect.Effect<unknown, E>): Effect.Effect<void> =>
      Effect.matchEffect(heartbeat, {
        onSuccess: () => regain,
        onFailure: (failure) => (troubleOf(failure) === "refusal" ? regain : lose(failure)),
      }),
  }
}

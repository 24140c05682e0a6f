import { Effect } from "effect"
import { Unavailable } from "./errors.ts"

/**
 * Asks a port about a batch. Answers are matched to keys by position, so a host's port that leaves out the keys that it
 * does not know would give one package another's answer, and make the last ones look clean.
 */
export const oneAnswerEach = <Answer>(
  port: string,
  keys: ReadonlyArray<unknown>,
  lookup: Effect.Effect<ReadonlyArray<Answer>, Unavailable>,
): Effect.Effect<ReadonlyArray<Answer>, Unavailable> =>
  Effect.filterOrFail(
    lookup,
    ({ length }) => length === keys.length,
    ({ length }) =>
      new Unavailable({ detail: `${port} must give one answer for each key. It gave ${length} for ${keys.length}.` }),
  )

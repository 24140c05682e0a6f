import { type BadUpstream, isDenied } from "@glacis/domain/kernel/errors"
import { Duration, Effect } from "effect"

const mostPauses = 3
const longestPauseSeconds = 30

/** One hiccup among a thousand requests must not leave a scan inconclusive, and neither must a rate limit. */
export const persistently = <A>(fetching: Effect.Effect<A, BadUpstream>, tried = 0): Effect.Effect<A, BadUpstream> =>
  Effect.catch(fetching, (error) => {
    const { pauseSeconds, unreachable } = error
    const isWorthIt =
      pauseSeconds === undefined
        ? tried === 0 && !unreachable && !isDenied(error)
        : tried < mostPauses && pauseSeconds <= longestPauseSeconds
    return isWorthIt
      ? Effect.delay(persistently(fetching, tried + 1), Duration.seconds(pauseSeconds ?? 0.2))
      : Effect.fail(error)
  })

import { Duration, Effect, type Latch } from "effect"
import { plural } from "../../kernel/text.ts"
import type { Renewed } from "./copy/renew-copy.ts"

const secondsWhileAway = 10

/** So that with the usual interval a new report is on the device well within a minute. */
const renewalsPerHeartbeat = 3

export interface Upkeep {
  readonly intervalSeconds: number
  readonly isOnline: () => boolean
  /** Sets the state of the link. */
  readonly heartbeat: Effect.Effect<void>
  /** Renews the copy, and delivers the verdicts that were given without the server. */
  readonly catchUp: Effect.Effect<Renewed, { readonly detail: string }>
  /** Opened when the copy should not wait for its turn: the server is back, or has refused something. */
  readonly wake: Latch.Latch
  /** Follows each change of the copy. */
  readonly onChange: Effect.Effect<void>
  /** Writes one line to the service's log. */
  readonly notify: (line: string) => Effect.Effect<void>
}

export const describeRenewal = ({ policy, packages }: Renewed): ReadonlyArray<string> => [
  ...(policy === undefined
    ? []
    : [
        `Cached the policy: ${plural(policy.rules.length, "rule")}, ${plural(policy.entries.length, "entry", "entries")}`,
      ]),
  ...(packages === 0 ? [] : [`Cached the advisories of ${plural(packages, "package")}`]),
]

/** Sends heartbeats and keeps the device's copy current, until it is interrupted. A download delays no heartbeat. */
export const keepInTouch = (upkeep: Upkeep): Effect.Effect<never> => {
  const { intervalSeconds, isOnline, heartbeat, catchUp, wake, onChange, notify } = upkeep
  let lastNews: string | undefined
  const tellOnce = (news: string) =>
    Effect.suspend(() => {
      const isNew = news !== lastNews
      lastNews = news
      return isNew ? notify(news) : Effect.void
    })

  const beat = Effect.gen(function* () {
    yield* heartbeat
    // A call may find the server away long before the next heartbeat is due.
    for (
      let waited = 0;
      waited < (isOnline() ? intervalSeconds : Math.min(intervalSeconds, secondsWhileAway));
      waited++
    )
      yield* Effect.sleep("1 second")
  })

  const renew = Effect.gen(function* () {
    const renewed = yield* catchUp
    if (renewed.hasChanged) yield* onChange
    for (const line of describeRenewal(renewed)) yield* notify(line)
    if (renewed.isCurrent) yield* tellOnce("This device's copy is current")
  }).pipe(
    Effect.catch(({ detail }) =>
      isOnline() ? tellOnce(`warning: this device's copy is not renewed: ${detail}`) : Effect.void,
    ),
  )

  const renewInTurn = Effect.gen(function* () {
    yield* wake.close
    if (isOnline()) yield* renew
    // An install may be refused hundreds of files at once.
    yield* Effect.sleep("1 second")
    yield* Effect.timeoutOption(wake.await, Duration.seconds(Math.max(0, intervalSeconds / renewalsPerHeartbeat - 1)))
  })

  return Effect.raceFirst(Effect.forever(beat), Effect.forever(renewInTurn))
}

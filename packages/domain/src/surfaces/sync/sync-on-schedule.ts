import { Clock, Duration, Effect } from "effect"
import { derivedSource } from "../../sync/derivation.ts"
import { hasJustFailed } from "../../sync/due.ts"
import { runPlan } from "../../sync/run-plan.ts"
import type { SyncReport } from "../../sync/run-sync.ts"
import { syncDue } from "../../sync/schedule.ts"
import { type Source, Sources } from "../../sync/source.ts"
import { SyncStore } from "../../sync/sync-store.ts"
import { derivations } from "./derivations.ts"

/** Brings all derived data up to date, except what another process is working on, or what has only just failed. */
export const deriveDue = Effect.gen(function* () {
  const syncStore = yield* SyncStore
  const states = yield* syncStore.states
  const now = yield* Clock.currentTimeMillis
  const due = derivations.filter(({ name }) => !hasJustFailed(states.get(derivedSource(name)), now))
  return yield* runPlan({ derivations: due, whenBusy: "skip" })
})

const logReport = ({ source, error, changed, records }: SyncReport): Effect.Effect<void> =>
  error === null
    ? Effect.logInfo(`Synced ${source}: ${changed} changed, ${records} in all`)
    : Effect.logWarning(`Could not sync ${source}: ${error}`)

const repeat = <E, R>(round: Effect.Effect<ReadonlyArray<SyncReport>, E, R>): Effect.Effect<never, never, R> =>
  round.pipe(
    Effect.flatMap(Effect.forEach(logReport)),
    Effect.catchCause((cause) => Effect.logWarning("Could not sync", cause)),
    Effect.andThen(Effect.sleep("20 seconds")),
    Effect.forever,
  )

/** Frequent sources have a lane of their own, so that an hour of NVD never delays a malware report. */
export const syncOnSchedule = Effect.gen(function* () {
  const sources = yield* Sources
  const syncStore = yield* SyncStore
  const isFrequent = ({ every }: Source): boolean => Duration.isLessThanOrEqualTo(every, Duration.hours(1))
  const frequent = sources.filter(isFrequent)
  const firstRound = syncDue(frequent).pipe(Effect.flatMap(Effect.forEach(logReport)), Effect.ignoreCause)
  const others = sources.filter((source) => !isFrequent(source))
  const lanes = Effect.all([repeat(syncDue(frequent)), repeat(syncDue(others)), repeat(deriveDue)], { concurrency: 3 })
  // Maintenance runs from the start, so that query plans made for an empty table are replaced as it fills.
  const upkeep = repeat(Effect.as(syncStore.maintain, []))
  yield* Effect.all([Effect.andThen(firstRound, lanes), upkeep], { concurrency: 2 })
})

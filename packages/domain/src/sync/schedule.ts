import { Clock, Duration, Effect } from "effect"
import { type Freshness, freshnessOf } from "./coverage.ts"
import { isInFuture } from "./data-age.ts"
import { derive, derivedSource } from "./derivation.ts"
import { derivations } from "./derivations.ts"
import { runSync, type SyncOptions, type SyncReport } from "./run-sync.ts"
import { type Source, Sources } from "./source.ts"
import { type SourceState, SyncStore } from "./sync-store.ts"

const retryAfter = Duration.minutes(5)

/** After a failure or a killed run, the next try comes sooner than the source's interval. */
const pauseAfter = (source: Source, state: SourceState | undefined, freshness: Freshness): number => {
  if (state?.run?.alive === false) return 0
  if (state?.error) return Duration.toMillis(Duration.min(source.every, retryAfter))
  // A load of old files or of single records counts as a try, and must not put off the fetch.
  return freshness.state === "fresh" ? Duration.toMillis(source.every) : 0
}

const wasTriedSince = (state: SourceState | undefined, since: number, now: number): boolean => {
  const attemptedAt = state?.attemptedAt ?? 0
  return attemptedAt > since && !isInFuture(attemptedAt, now)
}

/** Syncs those of the sources that are due and may be contacted, one after another. */
export const syncDue = Effect.fn("syncDue")(function* (
  sources: ReadonlyArray<Source>,
  onProgress?: (source: Source) => NonNullable<SyncOptions["onProgress"]>,
) {
  const store = yield* SyncStore
  const startedAt = yield* Clock.currentTimeMillis
  const [states, coverage] = [yield* store.states, yield* store.coverage]
  const reports: Array<SyncReport> = []
  for (const source of sources.filter(({ barred }) => barred === undefined)) {
    const state = states.get(source.name)
    const now = yield* Clock.currentTimeMillis
    const pause = pauseAfter(source, state, freshnessOf(coverage, source.name, now))
    if (wasTriedSince(state, now - pause, now)) continue
    // A try that another process makes after the states were read is not repeated.
    const notTriedSince = Math.min(now - pause, startedAt)
    const options = { notTriedSince, ...(onProgress && { onProgress: onProgress(source) }) }
    const report = yield* runSync(source, source.pull, options)
    if (report !== undefined) reports.push(report)
  }
  if (reports.some(({ changed }) => changed > 0)) yield* store.maintain
  return reports
})

/** Brings all derived data up to date, except what another process is at, or what has only just failed. */
export const deriveDue = Effect.gen(function* () {
  const states = yield* (yield* SyncStore).states
  const reports: Array<SyncReport> = []
  for (const derivation of derivations) {
    const state = states.get(derivedSource(derivation.name))
    const now = yield* Clock.currentTimeMillis
    if (state?.error && wasTriedSince(state, now - Duration.toMillis(retryAfter), now)) continue
    const outcome = yield* derive(derivation)
    if (typeof outcome !== "string") reports.push(outcome)
  }
  return reports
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
  const isFrequent = ({ every }: Source): boolean => Duration.isLessThanOrEqualTo(every, Duration.hours(1))
  const frequent = sources.filter(isFrequent)
  const firstRound = syncDue(frequent).pipe(Effect.flatMap(Effect.forEach(logReport)), Effect.ignoreCause)
  const others = sources.filter((source) => !isFrequent(source))
  const lanes = Effect.all([repeat(syncDue(frequent)), repeat(syncDue(others)), repeat(deriveDue)], { concurrency: 3 })
  // From the start, so that no plan that was made for an empty table outlasts its filling.
  const upkeep = repeat(Effect.as((yield* SyncStore).maintain, []))
  yield* Effect.all([Effect.andThen(firstRound, lanes), upkeep], { concurrency: 2 })
})

import { Clock, Duration, Effect } from "effect"
import { type Freshness, freshnessOf } from "./coverage.ts"
import { CoverageLookup } from "./coverage-lookup.ts"
import { isInFuture } from "./data-age.ts"
import { runPlan, type SourceJob, type SyncObserver } from "./run-plan.ts"
import type { Source } from "./source.ts"
import { type SourceState, SyncStore } from "./sync-store.ts"

const retryAfter = Duration.minutes(5)

/** After a failure or a killed run, the next try comes sooner than the source's interval. */
const pauseAfter = (source: Source, state: SourceState | undefined, freshness: Freshness): number => {
  if (state?.run?.alive === false) return 0
  if (state?.error) return Duration.toMillis(Duration.min(source.every, retryAfter))
  // Loading old files or single records counts as an attempt, but must not delay the fetch while the data is not fresh.
  return freshness.state === "fresh" ? Duration.toMillis(source.every) : 0
}

/** A failure is given a few minutes before the next try. */
export const hasJustFailed = (state: SourceState | undefined, now: number): boolean =>
  Boolean(state?.error) && wasTriedSince(state, now - Duration.toMillis(retryAfter), now)

const wasTriedSince = (state: SourceState | undefined, since: number, now: number): boolean => {
  const attemptedAt = state?.attemptedAt ?? 0
  return attemptedAt > since && !isInFuture(attemptedAt, now)
}

/** Fetches those of the sources that are due and may be contacted. */
export const syncDue = Effect.fn("syncDue")(function* (sources: ReadonlyArray<Source>, observer?: SyncObserver) {
  const syncStore = yield* SyncStore
  const coverageLookup = yield* CoverageLookup
  const now = yield* Clock.currentTimeMillis
  const [states, coverage] = [yield* syncStore.states, yield* coverageLookup.coverage]
  const jobs = sources.flatMap((source): ReadonlyArray<SourceJob> => {
    const state = states.get(source.name)
    const notTriedSince = now - pauseAfter(source, state, freshnessOf(coverage, source.name, now))
    const isDue = source.barred === undefined && !wasTriedSince(state, notTriedSince, now)
    return isDue ? [{ source, work: source.pull, notTriedSince }] : []
  })
  return yield* runPlan({ jobs, whenBusy: "skip" }, observer)
})

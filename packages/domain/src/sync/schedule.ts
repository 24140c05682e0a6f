import { Clock, Duration, Effect } from "effect"
import { type Freshness, freshnessOf } from "./coverage.ts"
import { CoverageLookup } from "./coverage-lookup.ts"
import { isInFuture } from "./data-age.ts"
import { runSync, type SyncOptions, type SyncReport } from "./run-sync.ts"
import type { Source } from "./source.ts"
import { type SourceState, SyncStore } from "./sync-store.ts"

const retryAfter = Duration.minutes(5)

/** After a failure or a killed run, the next try comes sooner than the source's interval. */
const pauseAfter = (source: Source, state: SourceState | undefined, freshness: Freshness): number => {
  if (state?.run?.alive === false) return 0
  if (state?.error) return Duration.toMillis(Duration.min(source.every, retryAfter))
  // A load of old files or of single records counts as a try, and must not put off the fetch.
  return freshness.state === "fresh" ? Duration.toMillis(source.every) : 0
}

/** A failure is given a few minutes before the next try. */
export const hasJustFailed = (state: SourceState | undefined, now: number): boolean =>
  Boolean(state?.error) && wasTriedSince(state, now - Duration.toMillis(retryAfter), now)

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
  const coverageLookup = yield* CoverageLookup
  const startedAt = yield* Clock.currentTimeMillis
  const [states, coverage] = [yield* store.states, yield* coverageLookup.coverage]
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

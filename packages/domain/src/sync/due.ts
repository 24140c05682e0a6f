import { Duration } from "effect"
import { type Coverage, type Freshness, freshnessOf } from "./coverage.ts"
import { isInFuture } from "./data-age.ts"
import type { Source } from "./source.ts"
import type { SourceState } from "./sync-store.ts"

/** What decides when a source is fetched. */
export type Schedule = Pick<Source, "name" | "every" | "barred">

const retryAfter = Duration.minutes(5)

/** After a failure or a killed run, the next try comes sooner than the source's interval. */
const pauseAfter = ({ every }: Schedule, state: SourceState | undefined, freshness: Freshness): number => {
  if (state?.run?.alive === false) return 0
  if (state?.error) return Duration.toMillis(Duration.min(every, retryAfter))
  // Loading old files or single records counts as an attempt, but must not delay the fetch while the data is not fresh.
  return freshness.state === "fresh" ? Duration.toMillis(every) : 0
}

const wasTriedSince = (state: SourceState | undefined, since: number, now: number): boolean => {
  const attemptedAt = state?.attemptedAt ?? 0
  return attemptedAt > since && !isInFuture(attemptedAt, now)
}

/** A failure is given a few minutes before the next try. */
export const hasJustFailed = (state: SourceState | undefined, now: number): boolean =>
  Boolean(state?.error) && wasTriedSince(state, now - Duration.toMillis(retryAfter), now)

/** Those that may be contacted and are due, each with the time since which it has not been tried. */
export const dueAmong = <Scheduled extends Schedule>(
  sources: ReadonlyArray<Scheduled>,
  states: ReadonlyMap<string, SourceState>,
  coverage: Coverage,
  now: number,
): ReadonlyArray<{ readonly source: Scheduled; readonly notTriedSince: number }> =>
  sources.flatMap((source) => {
    const state = states.get(source.name)
    const notTriedSince = now - pauseAfter(source, state, freshnessOf(coverage, source.name, now))
    return source.barred === undefined && !wasTriedSince(state, notTriedSince, now) ? [{ source, notTriedSince }] : []
  })

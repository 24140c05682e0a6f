import { Clock, Effect, Schema } from "effect"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Instant, plural, toInstant } from "../kernel/text.ts"
import { AdvisoryStore } from "../packages/advisories/advisory-store.ts"
import { advisorySource, type Coverage, freshnessOf, verdictSources } from "./coverage.ts"
import { isInFuture, StaleAfterDays } from "./data-age.ts"
import { type Source, Sources } from "./source.ts"
import { coverageOf, type SourceState, SyncStore } from "./sync-store.ts"

export const State = Schema.Literals(["never_synced", "syncing", "ok", "stale", "failed"])

export const SourceStatus = OpenStruct({
  name: Schema.String,
  title: Schema.String,
  state: State,
  records: Schema.Int,
  rejected_records: Schema.Int,
  data_date: Schema.NullOr(Instant),
  last_success: Schema.NullOr(Instant),
  age_seconds: Schema.NullOr(Schema.Int),
  /** The age of the data, which `state` does not show while a sync runs or after one has failed. */
  freshness: Schema.Literals(["missing", "fresh", "stale"]),
  stale_after_days: Schema.NullOr(Schema.Int),
  from_files: Schema.Boolean,
  /** Whether verdicts rest on it. */
  essential: Schema.Boolean,
  own_records: Schema.Int,
  failing_since: Schema.NullOr(Instant),
  last_attempt: Schema.NullOr(Instant),
  last_error: Schema.NullOr(Schema.String),
  progress: Schema.NullOr(OpenStruct({ step: Schema.String, fraction: Schema.NullOr(Schema.Finite) })),
  licence: Schema.String,
  notice: Schema.NullOr(Schema.String),
  turned_off: Schema.NullOr(Schema.String),
})
export type SourceStatus = typeof SourceStatus.Type

/** Why a source is stale, in words. */
export const describeStaleness = ({
  last_success,
  age_seconds,
  from_files,
  stale_after_days,
}: SourceStatus): string => {
  const day = last_success?.slice(0, 10)
  if (age_seconds === null) return `it is dated ${day}, in the future; check the clock`
  const age = `${plural(Math.floor(age_seconds / 86_400), "day")} ago; the limit is ${stale_after_days}`
  return `${from_files ? "its files are of" : "it was last fetched on"} ${day}, ${age}`
}

export const errorOf = (state: SourceState | undefined): string | null =>
  state?.run?.alive === false ? "the last sync was cut off before it finished" : (state?.error ?? null)

export const stateOf = (state: SourceState | undefined, isStale: boolean): SourceStatus["state"] => {
  if (state?.run?.alive) return "syncing"
  if (errorOf(state) !== null) return "failed"
  if (state === undefined || state.succeededAt === null) return "never_synced"
  return isStale ? "stale" : "ok"
}

export const instantOrNull = (time: number | null | undefined): string | null => (time == null ? null : toInstant(time))

const toStatus = (
  source: Source,
  state: SourceState | undefined,
  { coverage, ownRecords, now }: { coverage: Coverage; ownRecords: number; now: number },
): SourceStatus => {
  const freshness = freshnessOf(coverage, source.name, now).state
  const asOf = state?.succeededAt ?? null
  const limitDays = coverage.ageing?.get(source.name)?.limitDays ?? Infinity
  return {
    name: source.name,
    title: source.title,
    state: stateOf(state, freshness === "stale"),
    records: state?.records ?? 0,
    rejected_records: state?.rejected ?? 0,
    data_date: state?.dataDate ?? null,
    last_success: instantOrNull(asOf),
    age_seconds: asOf === null || isInFuture(asOf, now) ? null : Math.max(0, Math.round((now - asOf) / 1000)),
    freshness,
    stale_after_days: Number.isFinite(limitDays) ? limitDays : null,
    from_files: state?.fromFiles ?? false,
    essential: verdictSources.includes(source.name),
    own_records: ownRecords,
    failing_since: instantOrNull(state?.failingSince),
    last_attempt: instantOrNull(state?.attemptedAt),
    last_error: errorOf(state),
    progress: state?.run?.alive ? state.run : null,
    licence: source.licence,
    notice: source.notice ?? null,
    turned_off: source.turnedOff ?? null,
  }
}

export const sourceStatuses = Effect.gen(function* () {
  const syncStore = yield* SyncStore
  const advisoryStore = yield* AdvisoryStore
  const states = yield* syncStore.states
  // Not the cached coverage, which can be a moment behind the states.
  const coverage = coverageOf(states, false, yield* StaleAfterDays)
  const own = yield* advisoryStore.ownCounts
  const now = yield* Clock.currentTimeMillis
  const sources = yield* Sources
  const ownBySource = new Map([...own].map(([ecosystem, count]) => [advisorySource(ecosystem), count]))
  return sources.map((source) =>
    toStatus(source, states.get(source.name), { coverage, ownRecords: ownBySource.get(source.name) ?? 0, now }),
  )
})

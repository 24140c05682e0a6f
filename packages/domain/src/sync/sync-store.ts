import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import { type Coverage, staleAfterDaysOf } from "./coverage.ts"
import type { DataAge } from "./data-age.ts"

/** Times are in epoch milliseconds. */
export interface SourceState {
  readonly name: string
  readonly records: number
  readonly rejected: number
  readonly dataDate: string | null
  /** Goes up whenever its records may have changed. Zero while it has none. */
  readonly generation: number
  readonly attemptedAt: number | null
  /** The time of the last whole fetch, or the date of the files, whichever is later. */
  readonly succeededAt: number | null
  readonly fromFiles: boolean
  /** The first failure since the source was last loaded whole. */
  readonly failingSince: number | null
  readonly error: string | null
  /** Set from the start of a run to its end. A run whose lease has lapsed was killed. */
  readonly run: { readonly alive: boolean; readonly step: string; readonly fraction: number | null } | null
}

export const coverageOf = (
  states: ReadonlyMap<string, SourceState>,
  sample: boolean,
  limitOverride: number | undefined,
): Coverage => {
  const all = [...states.values()]
  const ageingOf = ({ name, fromFiles, dataDate }: SourceState) => ({
    limitDays: staleAfterDaysOf(name, fromFiles, limitOverride),
    dataDate: dataDate === null ? 0 : Date.parse(dataDate),
  })
  return {
    sample,
    syncedAt: new Map(all.flatMap(({ name, succeededAt }) => (succeededAt === null ? [] : [[name, succeededAt]]))),
    records: new Map(all.map(({ name, records }) => [name, records])),
    ageing: new Map(all.map((state) => [state.name, ageingOf(state)])),
  }
}

export interface RunOutcome {
  readonly records: number
  readonly rejected: number
  readonly dataDate: string | null
  readonly complete: boolean
  /** Absent when the data is current. */
  readonly age?: DataAge | undefined
  readonly mayHaveChanged: boolean
  readonly error: string | null
}

/** The right to sync one source. It lapses unless it is renewed. */
export interface Lease {
  readonly cursor: ReadonlyMap<string, string>
  readonly dataDate: string | null
  readonly age: DataAge | undefined
  /** How many records the last run left. */
  readonly records: number
  /** Makes the source one that was never synced, and gives the lease as it then is. */
  readonly reset: Effect.Effect<Lease, Unavailable>
  /** Fails once another process has taken over. */
  readonly renew: (step: string, fraction: number | null) => Effect.Effect<void, Unavailable>
  readonly saveCursor: (cursor: ReadonlyMap<string, string>) => Effect.Effect<void, Unavailable>
  readonly finish: (outcome: RunOutcome) => Effect.Effect<void, Unavailable>
}

export class SyncStore extends Context.Service<
  SyncStore,
  {
    readonly states: Effect.Effect<ReadonlyMap<string, SourceState>, Unavailable>
    cursorOf(source: string): Effect.Effect<ReadonlyMap<string, string>, Unavailable>
    /** Gives nothing while another run holds the source, or when one began between `notTriedSince` and now. */
    acquire(source: string, notTriedSince?: number): Effect.Effect<Lease | undefined, Unavailable>
    /**
     * Records each source's trouble, or null for none. In the same transaction it runs `tell` with the sources whose
     * trouble has changed, so that only one of several replicas reports it.
     */
    reportTroubles(
      troubles: ReadonlyMap<string, string | null>,
      tell: (sources: ReadonlySet<string>) => Effect.Effect<void, Unavailable>,
    ): Effect.Effect<void, Unavailable>
    readonly removeSample: Effect.Effect<void, Unavailable>
    /** Tidies the tables that have changed much, and costs little when none has. */
    readonly maintain: Effect.Effect<void, Unavailable>
  }
>()("glacis/sync/SyncStore") {}

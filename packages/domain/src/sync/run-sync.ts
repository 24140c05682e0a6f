import { Cause, Clock, Effect, Exit, Option } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import { inBackground } from "./background.ts"
import { hasLostRecords } from "./coverage.ts"
import { type DataAge, isInFuture } from "./data-age.ts"
import type { Source, SyncError, SyncRun, SyncTally } from "./source.ts"
import { type Lease, SyncStore } from "./sync-store.ts"

export interface SyncReport extends SyncTally {
  readonly source: string
  readonly records: number
  readonly error: string | null
}

export interface SyncOptions {
  readonly onProgress?: ((step: string, fraction: number | null) => void) | undefined
  /** Skips the run when another process has tried the source since then. */
  readonly notTriedSince?: number | undefined
}

type Countable = Pick<Source, "name" | "count">

const describeFailure = (cause: Cause.Cause<SyncError>): string => {
  if (Cause.hasInterruptsOnly(cause)) return "the sync was interrupted"
  return Option.getOrUndefined(Cause.findErrorOption(cause))?.detail ?? `unexpected failure: ${Cause.squash(cause)}`
}

const runLeased = Effect.fnUntraced(function* (
  source: Countable,
  lease: Lease,
  work: (run: SyncRun) => Effect.Effect<void, SyncError>,
  { onProgress }: SyncOptions,
) {
  const store = yield* SyncStore
  const cursor = new Map(lease.cursor)
  const tally = { read: 0, changed: 0, rejected: 0 }
  const now = yield* Clock.currentTimeMillis
  // A date in the future would make all real data look older than what is stored, and so keep it out.
  const isPossible = (date: string | null): boolean => date !== null && !isInFuture(Date.parse(date), now)
  let dataDate = isPossible(lease.dataDate) ? lease.dataDate : null
  let [complete, wrote] = [false, false]
  let age: DataAge | undefined
  let position: [step: string, fraction: number | null] = ["starting", null]

  const run: SyncRun = {
    cursor,
    setCursor: (key, value) =>
      Effect.suspend(() => {
        if (value === undefined) cursor.delete(key)
        else cursor.set(key, value)
        return lease.saveCursor(cursor)
      }),
    dataDate: () => dataDate,
    earlierAge: lease.age && !isInFuture(lease.age.asOf, now) ? lease.age : undefined,
    complete: (date, ageOfData) => {
      complete = true
      age = ageOfData
      if (date !== undefined && (dataDate === null || date > dataDate)) dataDate = date
    },
    beforeWrite: yield* Effect.cached(Effect.tap(store.removeSample, () => Effect.sync(() => (wrote = true)))),
    tally: ({ read = 0, changed = 0, rejected = 0 }) => {
      tally.read += read
      tally.changed += changed
      tally.rejected += rejected
    },
    progress: (step, fraction) => {
      position = [step, fraction ?? null]
      onProgress?.(...position)
    },
  }

  const keepLease = Effect.suspend(() => lease.renew(...position)).pipe(Effect.delay("2 seconds"), Effect.forever)
  const exit = yield* Effect.exit(Effect.interruptible(Effect.raceFirst(work(run), keepLease)))
  const error = Exit.isSuccess(exit) ? null : describeFailure(exit.cause)
  const records = yield* source.count
  // A write that was cut off may have committed without being counted.
  const mayHaveChanged = tally.changed > 0 || (wrote && error !== null)
  complete &&= error === null
  yield* lease.finish({ records, rejected: tally.rejected, dataDate, complete, age, mayHaveChanged, error })
  return { source: source.name, records, error, ...tally } satisfies SyncReport
}, Effect.uninterruptible)

/**
 * Runs one source under its lease and records how it went, whatever happens. A feed's failure is part of the report.
 * Gives nothing when another process has the source.
 */
export const runSync = Effect.fn("runSync")(function* (
  source: Countable,
  work: (run: SyncRun) => Effect.Effect<void, SyncError>,
  options: SyncOptions = {},
): Effect.fn.Return<SyncReport | undefined, Unavailable, SyncStore> {
  const syncStore = yield* SyncStore
  const lease = yield* syncStore.acquire(source.name, options.notTriedSince)
  if (lease === undefined) return undefined
  // Its cursor would skip what the store lacks, and the source would then vouch for records that are not there.
  const isLost = lease.records > 0 && hasLostRecords(yield* source.count, lease.records)
  const current = isLost ? yield* lease.reset : lease
  return yield* inBackground(runLeased(source, current, work, options))
})

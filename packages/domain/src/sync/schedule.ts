import { Clock, Effect } from "effect"
import { CoverageLookup } from "./coverage-lookup.ts"
import { dueAmong } from "./due.ts"
import { runPlan, type SyncObserver } from "./run-plan.ts"
import type { Source } from "./source.ts"
import { SyncStore } from "./sync-store.ts"

/** Fetches those of the sources that are due and may be contacted. */
export const syncDue = Effect.fn("syncDue")(function* (sources: ReadonlyArray<Source>, observer?: SyncObserver) {
  const syncStore = yield* SyncStore
  const coverageLookup = yield* CoverageLookup
  const now = yield* Clock.currentTimeMillis
  const due = dueAmong(sources, yield* syncStore.states, yield* coverageLookup.coverage, now)
  const jobs = due.map((job) => ({ ...job, work: job.source.pull }))
  return yield* runPlan({ jobs, whenBusy: "skip" }, observer)
})

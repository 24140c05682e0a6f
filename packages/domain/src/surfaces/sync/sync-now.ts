import { Effect } from "effect"
import { runPlan, type SyncObserver } from "../../sync/run-plan.ts"
import type { Source } from "../../sync/source.ts"
import { wantedBuilds } from "../export/build.ts"
import { derivations } from "./derivations.ts"

/** A sync that somebody asked for. It waits its turn at each source, and leaves all derived data and exports current. */
export const syncNow = Effect.fnUntraced(function* (
  work: ReadonlyMap<Source, Source["pull"]>,
  observer?: SyncObserver,
) {
  const jobs = [...work].map(([source, job]) => ({ source, work: job }))
  const reports = yield* runPlan({ jobs, derivations, whenBusy: "wait" }, observer)
  // Which exports can be built is known only once the sources are loaded.
  return [...reports, ...(yield* runPlan({ derivations: yield* wantedBuilds, whenBusy: "wait" }, observer))]
})

import { Effect } from "effect"
import { Unavailable } from "../kernel/errors.ts"
import { isLoaded, notLoadedDetail } from "./coverage.ts"
import { CoverageLookup } from "./coverage-lookup.ts"

/** Until a source has been synced whole, "none found" would be a guess. */
export const requireSynced = Effect.fnUntraced(function* (source: string, what: string) {
  const coverageLookup = yield* CoverageLookup
  if (isLoaded(yield* coverageLookup.coverage, source)) return
  return yield* new Unavailable({ detail: notLoadedDetail(what, source) })
})

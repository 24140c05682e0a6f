import { Effect } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import { NotFound, Unavailable } from "../../kernel/errors.ts"
import { notLoadedDetail } from "../../sync/coverage.ts"
import { WeaknessStore } from "./weakness-store.ts"

/** The internal plane reports missing data as not found. */
export const notLoaded = ({ audience }: Caller, data: string, sources: string): NotFound | Unavailable => {
  const detail = notLoadedDetail(data, sources)
  return audience === "internal" ? new NotFound({ detail }) : new Unavailable({ detail })
}

/** The statistics. Fails unless these sources were fully loaded when they were computed. */
export const statisticsOver = Effect.fnUntraced(function* (caller: Caller, sources: ReadonlyArray<string>) {
  const weaknessStore = yield* WeaknessStore
  const statistics = yield* weaknessStore.read("statistics")
  const missing = sources.filter((source) => !statistics?.loaded.includes(source))
  if (statistics !== undefined && missing.length === 0) return statistics
  return yield* notLoaded(caller, "The data for this analysis", missing.join(" "))
})

/** The catalogue, with the counts over these sources. */
export const analysisOver = Effect.fnUntraced(function* (caller: Caller, ...sources: ReadonlyArray<"nvd" | "kev">) {
  const weaknessStore = yield* WeaknessStore
  yield* statisticsOver(caller, ["cwe", ...sources])
  return (yield* weaknessStore.analysis) ?? (yield* notLoaded(caller, "The CWE catalogue", "cwe"))
})

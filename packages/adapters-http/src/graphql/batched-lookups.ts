import type { CveStore } from "@glacis/domain/intel/cve/cve-store"
import DataLoader from "dataloader"
import { Effect, Exit } from "effect"

/** A store for one request, which merges the lookups of the request's fields into one. */
export const withBatchedLookups = (store: CveStore["Service"]): CveStore["Service"] => {
  const findAll = async (lookups: ReadonlyArray<ReadonlyArray<string>>) => {
    const all = lookups.flat()
    const found = Exit.map(
      await Effect.runPromiseExit(store.find(all)),
      (cves) => new Map(all.map((id, index) => [id, cves[index]])),
    )
    return lookups.map((ids) => Exit.map(found, (byId) => ids.map((id) => byId.get(id))))
  }
  const loader = new DataLoader(findAll, { cache: false, batchScheduleFn: (dispatch) => setImmediate(dispatch) })
  return { ...store, find: (ids) => Effect.flatten(Effect.promise(() => loader.load(ids))) }
}

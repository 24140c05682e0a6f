import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Array as Arrays, Effect } from "effect"

/** The share of an ecosystem's records that may vanish at once. More looks like a broken export. */
const mostRemoved = 0.5

/** In the cursor of a source that took files before the store recorded who brought each record. */
export const unknownOriginsKey = "origins:unknown"

/** Drops the upstream's records that a whole copy of the ecosystem lacks. The operator's own stay. */
export const removeUncarried = Effect.fnUntraced(function* (
  run: SyncRun,
  ecosystem: Ecosystem,
  copyName: string,
  carries: (id: string) => boolean,
) {
  const store = yield* AdvisoryStore
  const stored = [...(yield* store.modifiedTimes(ecosystem)).keys()]
  const gone = stored.filter((id) => !carries(id))
  if (run.cursor.has(unknownOriginsKey)) {
    yield* Effect.forEach(Arrays.chunksOf(gone, 500), store.adopt)
    return yield* run.setCursor(unknownOriginsKey, undefined)
  }
  if (gone.length > stored.length * mostRemoved) {
    return yield* new FeedFailed({
      detail: `${copyName} lacks ${gone.length} of ${stored.length} records; they were kept`,
    })
  }
  for (const ids of Arrays.chunksOf(gone, 500)) yield* store.remove(ecosystem, ids)
  run.tally({ changed: gone.length })
})

import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import type { SyncError, SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Stream } from "effect"
import { latestBefore } from "../../sync/dates.ts"
import { saveInBatches, understood } from "../../sync/ingest.ts"
import { readNvdRecord } from "./nvd-record.ts"

/** Gives the latest `lastModified` among the records, or nothing when there was none. */
export const importCves = Effect.fnUntraced(function* (run: SyncRun, elements: Stream.Stream<unknown, SyncError>) {
  const cveStore = yield* CveStore
  const latest = latestBefore(yield* Clock.currentTimeMillis)
  yield* elements.pipe(
    understood(run, readNvdRecord),
    Stream.map((cve) => {
      latest.see(cve.modified)
      return cve
    }),
    saveInBatches(run, cveStore.save),
  )
  return latest.get()
})

import {
  type ImportedAdvisory,
  type VendorAdvisory,
  VendorAdvisoryStore,
} from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Stream } from "effect"
import { latestBefore } from "../../sync/dates.ts"
import { saveInBatches, understood } from "../../sync/ingest.ts"

/** Saves one file's advisories, of which an unreadable one is `undefined`. Gives the latest date among them. */
export const importVendorAdvisories = Effect.fnUntraced(function* (
  run: SyncRun,
  origin: Pick<ImportedAdvisory, "source" | "listing">,
  advisories: ReadonlyArray<VendorAdvisory | undefined>,
) {
  const vendorAdvisoryStore = yield* VendorAdvisoryStore
  const latest = latestBefore(yield* Clock.currentTimeMillis)
  for (const advisory of advisories) latest.see(advisory?.header.modified ?? "")
  yield* Stream.fromIterable(advisories).pipe(
    understood(run, (advisory) => advisory && { ...advisory, ...origin }),
    saveInBatches(run, vendorAdvisoryStore.save),
  )
  return latest.get()
})

import { VendorAdvisoryStore } from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect, Schema } from "effect"
import { downloadFile } from "../../sync/download.ts"
import { below, type Feed, type Upstream } from "../../sync/feed.ts"
import { documentOf, textOf, unreadable } from "../../sync/files.ts"
import { noRecords } from "../../sync/ingest.ts"
import { parseXml } from "../../sync/xml.ts"
import { importVendorAdvisories } from "./advisory-import.ts"
import { readCvrf } from "./cvrf-document.ts"

const Months = Schema.Struct({
  value: Schema.NonEmptyArray(Schema.Struct({ ID: Schema.String, CurrentReleaseDate: Schema.String })),
})

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const xml = yield* textOf(file)
  const advisories = readCvrf(yield* Effect.try({ try: () => parseXml(xml), catch: unreadable(file) }))
  if (advisories === undefined) return yield* noRecords(file)
  run.complete(yield* importVendorAdvisories(run, { source: "msrc", listing: null }, advisories))
})

/** Old months are revised too, so each is fetched again when its date moves. */
const pull = Effect.fnUntraced(function* (run: SyncRun, { url }: Upstream) {
  const { value: months } = yield* documentOf(yield* downloadFile(below(url, "updates")), Months)
  const changed = months.filter(({ ID, CurrentReleaseDate }) => run.cursor.get(`month:${ID}`) !== CurrentReleaseDate)
  const [, [failure]] = yield* Effect.partition(
    changed,
    Effect.fnUntraced(function* ({ ID, CurrentReleaseDate }, position) {
      run.progress(ID, position / changed.length)
      const headers = { accept: "application/xml" }
      yield* load(run, yield* downloadFile(below(url, `cvrf/${encodeURIComponent(ID)}`), { headers }))
      yield* run.setCursor(`month:${ID}`, CurrentReleaseDate)
    }, Effect.scoped),
  )
  return failure === undefined ? run.complete() : yield* failure
}, Effect.scoped)

export const msrcFeed: Feed = {
  name: "msrc",
  folder: "advisories",
  title: "Microsoft security updates",
  licence: "Microsoft's terms of use",
  termsUnconfirmed: true,
  every: Duration.hours(12),
  defaultUrl: "https://api.msrc.microsoft.com/cvrf/v3.0",
  pull,
  recognises: (path) => /^msrc\/.*\.xml(\.gz)?$/i.test(path),
  load,
  count: VendorAdvisoryStore.use((store) => store.count("msrc")),
}

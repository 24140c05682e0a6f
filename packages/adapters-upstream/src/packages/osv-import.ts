import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import { type AdvisoryOrigin, AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import type { FeedFailed, SyncError, SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Stream } from "effect"
import { latestBefore } from "../sync/dates.ts"
import { parseJson, textOf } from "../sync/files.ts"
import { saveInBatches, understood } from "../sync/ingest.ts"
import { entriesOf } from "../sync/zip.ts"
import { readOsvRecord } from "./osv-record.ts"

const utf8 = new TextDecoder()

/** The documents of an archive, or of a single record's file. `onId` hears of each, readable or not. */
export const documentsIn = (
  run: SyncRun,
  file: string,
  onId?: (id: string) => void,
): Stream.Stream<unknown, FeedFailed> =>
  /\.zip$/i.test(file)
    ? entriesOf(file, (fraction) => run.progress("importing", fraction)).pipe(
        Stream.filter(({ path }) => /(^|\/)[^./][^/]*\.json$/.test(path)),
        Stream.map(({ path, content }) => {
          onId?.(path.replace(/^.*\/|\.json$/g, ""))
          return parseJson(utf8.decode(content))
        }),
      )
    : Stream.fromEffect(Effect.map(textOf(file), parseJson))

export interface Imported {
  readonly count: number
  readonly dataDate: string | undefined
}

/**
 * A record that names several ecosystems may be stored in a later copy, from before Glacis matched this one. That copy
 * would keep the incoming one out while listing none of this ecosystem's packages, so it is read again.
 */
const laterCopiesFor = Effect.fnUntraced(function* (ecosystem: Ecosystem) {
  const store = yield* AdvisoryStore
  const listed = yield* Effect.cached(Effect.suspend(() => store.modifiedTimes(ecosystem)))
  return Effect.fnUntraced(function* (batch: ReadonlyArray<Advisory>) {
    const shared = new Map(
      batch.flatMap(({ id, modified, ecosystems }) => (ecosystems.length > 1 ? [[id, modified]] : [])),
    )
    if (shared.size === 0) return []
    const later = (yield* store.documents([...shared.keys()]))
      .flatMap((document) => readOsvRecord(document, ecosystem) ?? [])
      .filter(({ id, modified }) => modified > (shared.get(id) ?? modified))
    const known = later.length === 0 ? undefined : yield* listed
    return later.filter(({ id }) => !known?.has(id))
  })
})

export const importAdvisories = Effect.fnUntraced(function* (
  run: SyncRun,
  documents: Stream.Stream<unknown, SyncError>,
  options: {
    readonly carriedBy?: Ecosystem | undefined
    readonly origin?: AdvisoryOrigin
    readonly keep?: (advisory: Advisory) => boolean
  },
): Effect.fn.Return<Imported, SyncError, AdvisoryStore> {
  const latest = latestBefore(yield* Clock.currentTimeMillis)
  const { save } = yield* AdvisoryStore
  const laterCopies = options.carriedBy && (yield* laterCopiesFor(options.carriedBy))
  const count = yield* documents.pipe(
    understood(run, (document) => readOsvRecord(document, options.carriedBy)),
    Stream.filter((advisory) => options.keep?.(advisory) ?? true),
    Stream.map((advisory) => {
      latest.see(advisory.modified)
      return advisory
    }),
    saveInBatches(run, (batch) =>
      Effect.flatMap(laterCopies?.(batch) ?? Effect.succeed([]), (later) => save([...batch, ...later], options.origin)),
    ),
  )
  return { count, dataDate: latest.get() }
})

import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { advisorySource } from "@glacis/domain/sync/coverage"
import type { FeedFailed, SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Stream } from "effect"
import { instantOf } from "../sync/dates.ts"
import { download, downloadFile, missingFile } from "../sync/download.ts"
import { below, etagKeyOf, pullFile } from "../sync/feed.ts"
import { linesOf, parseJson, textOf } from "../sync/files.ts"
import { noRecords, understood } from "../sync/ingest.ts"
import { describeUrl } from "../web/web.ts"
import { IndexInstead, KeptArchives } from "./osv-first-archive.ts"
import { documentsIn, importAdvisories } from "./osv-import.ts"
import { readOsvRecord } from "./osv-record.ts"
import { removeUncarried } from "./osv-removal.ts"

/** Past this many changes the archive is the cheaper download. */
const mostSingleFetches = 1000

type Index = ReadonlyMap<string, number>

const readIndex = (file: string): Effect.Effect<Index, FeedFailed> =>
  Stream.runFold(
    linesOf(file),
    () => new Map<string, number>(),
    (index, line) => {
      const [time, id] = line.trim().split(",")
      const modified = instantOf(time)
      return modified === undefined || !id ? index : index.set(id, Date.parse(modified))
    },
  )

/** Loads the archive, then drops the records that neither it nor the index carries any more. */
const loadArchive = Effect.fnUntraced(function* (run: SyncRun, file: string, ecosystem: Ecosystem, index?: Index) {
  const carried = new Set<string>()
  const documents = documentsIn(run, file, (id) => carried.add(id))
  const { count, dataDate } = yield* importAdvisories(run, documents, {
    carriedBy: ecosystem,
    keep: ({ id }) => Boolean(carried.add(id)),
  })
  if (count === 0) return yield* noRecords(file)
  yield* removeUncarried(run, ecosystem, "all.zip", (id) => carried.has(id) || index?.has(id) === true)
  run.complete(dataDate)
  yield* run.setCursor("archive", "loaded")
})

const pullArchive = (run: SyncRun, base: string, ecosystem: Ecosystem, index?: Index) =>
  pullFile(run, below(base, "all.zip"), (file) => loadArchive(run, file, ecosystem, index))

const pullFirstArchive = Effect.fnUntraced(function* (run: SyncRun, base: string, ecosystem: Ecosystem) {
  const [source, url] = [advisorySource(ecosystem), below(base, "all.zip")]
  const found = (yield* KeptArchives)(source)
  const kept = found?.url === describeUrl(url) ? found : undefined
  const got = yield* download(url, { etag: kept?.etag, onProgress: (part) => run.progress("downloading", part) })
  const archive = got.outcome === "downloaded" ? { url: describeUrl(url), file: got.file, etag: got.etag } : kept
  if (got.outcome === "missing" || archive === undefined) return yield* missingFile(url)
  const advisories = understood(run, (document) => readOsvRecord(document, ecosystem))(documentsIn(run, archive.file))
  if (yield* (yield* IndexInstead)(source, archive, advisories)) return
  yield* loadArchive(run, archive.file, ecosystem)
  yield* run.setCursor(etagKeyOf(url), archive.etag)
})

const pullRecords = Effect.fnUntraced(function* (
  run: SyncRun,
  base: string,
  ecosystem: Ecosystem,
  ids: ReadonlyArray<string>,
) {
  const fetchRecord = (id: string, position: number) =>
    downloadFile(below(base, `${encodeURIComponent(id)}.json`)).pipe(
      Effect.flatMap(textOf),
      Effect.map(parseJson),
      Effect.tap(() => Effect.sync(() => run.progress("fetching changed records", position / ids.length))),
      Effect.scoped,
    )
  // One record that cannot be fetched must not hold back a malware report beside it.
  const [documents, failures] = yield* Effect.partition(ids, fetchRecord, { concurrency: 8 })
  const { dataDate } = yield* importAdvisories(run, Stream.fromIterable(documents), { carriedBy: ecosystem })
  if (failures[0] !== undefined) return yield* failures[0]
  run.complete(dataDate)
})

/**
 * Compares the bucket's whole index with what is stored, instead of keeping a time as the cursor: records dated in
 * the future, late arrivals and a wrongly empty answer then lose nothing.
 */
export const pullEcosystem = Effect.fnUntraced(function* (run: SyncRun, base: string, ecosystem: Ecosystem) {
  if (!run.cursor.has("archive")) return yield* pullFirstArchive(run, base, ecosystem)
  const got = yield* download(below(base, "modified_id.csv"), { etag: run.cursor.get("index") })
  if (got.outcome === "missing") return yield* pullArchive(run, base, ecosystem)
  if (got.outcome !== "downloaded") return run.complete()

  const index = yield* readIndex(got.file)
  if (index.size === 0) return yield* noRecords(got.file)
  const now = yield* Clock.currentTimeMillis
  const advisoryStore = yield* AdvisoryStore
  const isNews = (modified: number, stored = -Infinity): boolean =>
    stored > now ? modified !== stored : modified > stored
  const compare = Effect.map(advisoryStore.modifiedTimes(ecosystem), (stored) => ({
    newer: [...index].filter(([id, modified]) => isNews(modified, stored.get(id))).map(([id]) => id),
    anyGone: [...stored.keys()].some((id) => !index.has(id)),
  }))
  const { newer, anyGone } = yield* compare
  const needsArchive = anyGone || newer.length > mostSingleFetches
  if (needsArchive) yield* pullArchive(run, base, ecosystem, index)
  yield* pullRecords(run, base, ecosystem, needsArchive ? (yield* compare).newer : newer)
  // The archive lags behind the index, so the cursor stays until a removed record is gone from both.
  if (!needsArchive || !(yield* compare).anyGone) yield* run.setCursor("index", got.etag)
}, Effect.scoped)

import { basename } from "node:path"
import { sourcesOfLine } from "@glacis/domain/surfaces/export/dataset"
import type { SnapshotFreshness } from "@glacis/domain/surfaces/export/snapshot-store"
import { isInFuture } from "@glacis/domain/sync/data-age"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Option, Result, Stream } from "effect"
import { unknownOriginsKey } from "../../packages/osv-removal.ts"
import { bytesOf, parseJson } from "../../sync/files.ts"
import { loaders, type Records } from "./loaders.ts"

/** A file whose digest is the manifest's. */
export interface SnapshotFile {
  readonly path: string
  readonly isGzipped: boolean
  readonly digest: string
  readonly watermark: string
}

const linesOf = (path: string, isGzipped: boolean) => Stream.splitLines(Stream.decodeText(bytesOf(path, { isGzipped })))

/** Unlike with a feed, no record may be skipped: the exporter could read it, and it may be the one that matters. */
const recordsIn =
  (run: SyncRun, { path, isGzipped }: SnapshotFile, source: string, expected: number): Records =>
  (read) => {
    let [count, unreadable] = [0, 0]
    const failure = (reason: string): FeedFailed => new FeedFailed({ detail: `${basename(path)} ${reason}` })
    const readLine = (line: string) => {
      const item = read(parseJson(line))
      run.progress("importing", ++count / expected)
      if (item !== undefined) return Result.succeed(item)
      unreadable++
      return Result.failVoid
    }
    const checkCount = Stream.suspend(() => {
      if (count !== expected)
        return Stream.fail(failure(`has ${count} records of ${source}, and its manifest says ${expected}`))
      if (unreadable === 0) return Stream.empty
      return Stream.fail(failure(`has ${unreadable} records of ${source} that this Glacis cannot read`))
    })
    return linesOf(path, isGzipped).pipe(
      Stream.filter((line) => sourcesOfLine(line).includes(source)),
      Stream.filterMap(readLine),
      Stream.concat(checkCount),
    )
  }

/** Records of other ecosystems name a few packages of this one, also where the exporter never synced it. */
const hasOnlySharedRecords = ({ path, isGzipped }: SnapshotFile, source: string) =>
  linesOf(path, isGzipped).pipe(
    Stream.filter((line) => sourcesOfLine(line).join() === source),
    Stream.runHead,
    Effect.map(Option.isNone),
  )

const [digestKey, syncedKey, builtKey] = ["snapshot:digest", "snapshot:synced", "snapshot:built"]

/** Loads one source from a snapshot. It then counts as synced when the exporter synced it, and not now. */
export const loadSnapshot = Effect.fnUntraced(function* (
  run: SyncRun,
  file: SnapshotFile,
  source: string,
  { synced_at, data_date, records }: SnapshotFreshness,
) {
  if (synced_at === null && (yield* hasOnlySharedRecords(file, source))) return
  const syncedAt = synced_at === null ? 0 : Date.parse(synced_at)
  const now = yield* Clock.currentTimeMillis
  const knownTime = (key: string): number => {
    const time = Number(run.cursor.get(key) ?? 0)
    return isInFuture(time, now) ? 0 : time
  }
  const [knownSyncedAt, builtAt] = [knownTime(syncedKey), Date.parse(file.watermark)]
  if (run.cursor.get(digestKey) !== file.digest) {
    const knownDate = run.dataDate()
    const isSameAge = data_date === null || knownDate === null || data_date === knownDate
    // The exporter's own records change a snapshot without changing its sync time, so the build time breaks a tie.
    const isEarlier = syncedAt === knownSyncedAt ? builtAt < knownTime(builtKey) : syncedAt < knownSyncedAt
    if (isSameAge ? isEarlier : data_date < knownDate) {
      return yield* new FeedFailed({ detail: `${basename(file.path)} is older than what is loaded, which was kept` })
    }
    const load = loaders.get(source) ?? (yield* Effect.die(`No loader for ${source}`))
    // The snapshot may remove what a file or a download brought, so none of those counts as loaded any more.
    for (const key of [...run.cursor.keys()]) {
      if (key !== syncedKey && key !== unknownOriginsKey) yield* run.setCursor(key, undefined)
    }
    yield* load(run, recordsIn(run, file, source, records))
    yield* run.setCursor(digestKey, file.digest)
    yield* run.setCursor(builtKey, String(builtAt))
  }
  if (synced_at === null) {
    return yield* new FeedFailed({ detail: "the exporting instance had not loaded it to its end" })
  }
  const latest = Math.max(syncedAt, knownSyncedAt)
  yield* run.setCursor(syncedKey, String(latest))
  run.complete(data_date ?? undefined, { asOf: latest, fromFiles: true })
})

import { readManifest } from "@glacis/adapters-index/files/manifest"
import { onDisk } from "@glacis/adapters-index/files/on-disk"
import { setSeal } from "@glacis/adapters-index/files/seal"
import { type PartUpdate, writeIndex } from "@glacis/adapters-index/files/write-index"
import { holderInvalidates } from "@glacis/adapters-sql/embedded/holder"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { ChangeLog, type Changes } from "@glacis/domain/policy/lookup-index/change-log"
import { IndexSource } from "@glacis/domain/policy/lookup-index/index-source"
import type { IndexHead, IndexPart } from "@glacis/domain/policy/lookup-index/records"
import { inBackground } from "@glacis/domain/sync/background"
import { verdictSources } from "@glacis/domain/sync/coverage"
import { Duration, Effect, Predicate, Record, Stream } from "effect"
import type { Settings } from "../settings/settings.ts"
import { archivedSources, archiveStampOf, removeImportedArchives } from "./first-archives.ts"
import { edition, type IndexStamp, isCurrent, layoutOf } from "./layout.ts"

/** Past this many changed packages, reading everything is no slower. */
const mostChanges = 100_000
const keysPerPage = 20_000

/** Most changed CVEs are named by no advisory, and those that are named number about this many. */
const mostChangedSignals = 20_000

type AllChanges = Omit<Changes, "more">

/** Undefined when the index is better built anew. */
const changesAfter = Effect.fnUntraced(function* (changeLog: ChangeLog["Service"], start: string) {
  const pages: Array<Changes> = []
  for (let [cursor, keys] = [start, 0]; keys < mostChanges; ) {
    const page: Changes | undefined = yield* changeLog.after(cursor, keysPerPage)
    if (page === undefined) break
    pages.push(page)
    cursor = page.cursor
    keys += page.changed.packages.length
    if (page.more) continue
    const changed = Record.map(page.changed, (_, part) => [...new Set(pages.flatMap((each) => each.changed[part]))])
    return { cursor, changed } satisfies AllChanges
  }
  return undefined
})

const partsAfter = (
  source: IndexSource["Service"],
  changes: AllChanges | undefined,
  archivedCves: ReadonlyArray<string>,
) => {
  const whole = (part: IndexPart): PartUpdate<Unavailable> => ({ mode: "replace", records: source.records(part) })
  const tenants = whole("tenants")
  const allSignals: PartUpdate<Unavailable> = {
    mode: "replace",
    records: Stream.concat(source.records("signals"), source.recordsOf("signals", archivedCves)),
  }
  if (changes === undefined) {
    return {
      packages: whole("packages"),
      signals: allSignals,
      verdicts: whole("verdicts"),
      listings: whole("listings"),
      tenants,
    }
  }
  const { changed } = changes
  const amended = (records: PartUpdate<Unavailable>["records"]): PartUpdate<Unavailable> => ({ mode: "amend", records })
  // A changed package may name a CVE that no other did. Parts are written in order, so these are known in time.
  const cveIds = new Set([...changed.signals, ...archivedCves])
  const packages = Stream.map(source.recordsOf("packages", changed.packages), (record) => {
    for (const [id] of record[1]?.matchAll(/(?<=")CVE-[\d-]+(?=")/g) ?? []) cveIds.add(id)
    return record
  })
  return {
    packages: amended(packages),
    signals:
      cveIds.size > mostChangedSignals
        ? allSignals
        : amended(Stream.suspend(() => source.recordsOf("signals", [...cveIds]))),
    verdicts: amended(source.recordsOf("verdicts", changed.verdicts)),
    listings: amended(source.recordsOf("listings", changed.listings)),
    tenants,
  }
}

const cannotWrite = "Cannot write the lookup index"

/** Building its index takes more than a few seconds. */
const isLarge = ({ sources }: IndexHead): boolean =>
  sources.some(({ name, records }) => verdictSources.includes(name) && records > 100_000)

const update = (dataDir: string) =>
  writeIndex<IndexStamp, Unavailable, IndexSource | ChangeLog | Effect.Services<typeof holderInvalidates>>(
    layoutOf(dataDir).index,
    Effect.fnUntraced(function* (former) {
      if (isCurrent(dataDir, former?.stamp) || !(yield* holderInvalidates)) return undefined
      const [source, changeLog] = [yield* IndexSource, yield* ChangeLog]
      const seal = yield* onDisk(cannotWrite, () => setSeal(layoutOf(dataDir).seal))
      const head = yield* source.head
      // Its next batch would break the seal.
      if (head.sources.some(({ run }) => run?.alive)) return undefined
      const archivedCves = yield* onDisk(cannotWrite, () => {
        removeImportedArchives(dataDir, head)
        return archivedSources(dataDir).flatMap((name) => archiveStampOf(dataDir, name)?.cveIds ?? [])
      })
      const changes =
        former?.stamp.edition === edition ? yield* changesAfter(changeLog, former.stamp.cursor) : undefined
      if (changes === undefined && isLarge(head))
        yield* Effect.logInfo("Building the lookup index, which takes a while")
      const cursor = changes?.cursor ?? (yield* changeLog.latest)
      const stamp = { edition, seal, cursor, organizations: yield* source.organizations }
      return { head, stamp, parts: partsAfter(source, changes, archivedCves) }
    }),
  )

const isAnotherWriter = ({ cause }: Unavailable): boolean =>
  Predicate.hasProperty(cause, "code") && cause.code === "ELOCKED"

/** Brings a data directory's index up to date. A failure only costs speed, so it is logged, and gives false. */
export const refreshIndex = ({ databaseUrl, dataDir }: Settings) =>
  databaseUrl !== undefined
    ? Effect.succeed(true)
    : update(dataDir).pipe(
        Effect.catchIf(isAnotherWriter, () => Effect.void),
        Effect.as(true),
        Effect.catch(({ detail, cause }) =>
          Effect.as(Effect.logWarning(cause ? `${detail}: ${cause}` : detail), false),
        ),
        inBackground,
      )

export const hasIndex = ({ dataDir }: Settings): boolean => readManifest(layoutOf(dataDir).index) !== undefined

/** For a server. It spends at most a tenth of its time on the index, however fast the data changes. */
export const keepIndexCurrent = Effect.fnUntraced(function* (settings: Settings) {
  const { databaseUrl, dataDir } = settings
  while (databaseUrl === undefined) {
    const isFine = isCurrent(dataDir, readManifest<IndexStamp>(layoutOf(dataDir).index)?.stamp)
    const [took, isDone] = yield* Effect.timed(isFine ? Effect.succeed(true) : refreshIndex(settings))
    yield* Effect.sleep(isDone ? Duration.max(Duration.seconds(1), Duration.times(took, 9)) : Duration.minutes(1))
  }
})

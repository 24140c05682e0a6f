import { mkdirSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Unavailable } from "@glacis/domain/kernel/errors"
import type { IndexHead, IndexPart, IndexRecord } from "@glacis/domain/policy/lookup-index/records"
import { Effect, Record as Records, Stream } from "effect"
import { lock } from "proper-lockfile"
import { freshName, writeChecked } from "./checked-file.ts"
import { discardIndex, indexFormat, type Manifest, manifestPath, readManifest, type SegmentFile } from "./manifest.ts"
import { openSegment, type Segment } from "./read-segment.ts"
import { toStored } from "./values.ts"
import { createSegment } from "./write-segment.ts"

export interface PartUpdate<E> {
  /** `amend` lays the records over those that the part has. */
  readonly mode: "replace" | "amend"
  readonly records: Stream.Stream<IndexRecord, E>
}

export interface IndexUpdate<Stamp, E> {
  readonly head: IndexHead
  readonly stamp: Stamp
  /** A part that is left out stays as it is. */
  readonly parts: Readonly<Partial<Record<IndexPart, PartUpdate<E>>>>
}

const failure = (cause: unknown): Unavailable => new Unavailable({ detail: "Cannot write the lookup index", cause })

const attempt = <Value>(work: () => Value): Effect.Effect<Value, Unavailable> =>
  Effect.try({ try: work, catch: failure })

const writeSegment = Effect.fnUntraced(function* <E>(folder: string, part: string, records: PartUpdate<E>["records"]) {
  const name = `${part}-${freshName()}`
  const writer = yield* Effect.acquireRelease(
    attempt(() => createSegment(join(folder, name))),
    ({ close }) => Effect.sync(close),
  )
  yield* Stream.runForEachArray(records, (batch) => attempt(() => writer.add(batch)))
  return { name, bytes: yield* attempt(writer.finish) }
}, Effect.scoped)

function* visibleIn(segments: ReadonlyArray<Segment>, keepsRemovals: boolean): Iterable<IndexRecord> {
  for (const [age, segment] of segments.entries()) {
    const newer = segments.slice(0, age)
    for (const record of segment.records()) {
      const isHidden = newer.some((each) => each.get(record[0]) !== undefined)
      if (!isHidden && (keepsRemovals || record[1] !== null)) yield record
    }
  }
}

/** Merges the newest segments until each is at least twice as large as all before it, which keeps them few. */
const compact = Effect.fnUntraced(function* (folder: string, part: string, files: ReadonlyArray<SegmentFile>) {
  const newerBytes = (age: number): number => files.slice(0, age).reduce((sum, { bytes }) => sum + bytes, 0)
  const merged = files.slice(0, files.findLastIndex(({ bytes }, age) => bytes < 2 * newerBytes(age)) + 1)
  if (merged.length === 0) return files
  const kept = files.slice(merged.length)
  const segments = yield* Effect.forEach(merged, ({ name }) =>
    Effect.acquireRelease(
      attempt(() => openSegment(join(folder, name))),
      ({ close }) => Effect.sync(close),
    ),
  )
  const records = Stream.fromIterable(visibleIn(segments, kept.length > 0), { chunkSize: 500 }).pipe(
    // A server answers its calls in between.
    Stream.mapArrayEffect((batch) => Effect.as(Effect.yieldNow, batch)),
  )
  const file = yield* writeSegment(folder, part, records).pipe(
    // Damage in a record that nobody has asked for shows only here, and would stop every later update.
    Effect.catchDefect((damage) =>
      Effect.andThen(
        attempt(() => discardIndex(folder)),
        failure(damage),
      ),
    ),
  )
  return [file, ...kept]
}, Effect.scoped)

const lockName = "writer.lock"

/** Fails at once while another process is writing. */
const lockFolder = (folder: string) =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: () => {
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        // Two writers at once can cost the index but cannot falsify it, so a lost lock need not end the process.
        return lock(folder, { lockfilePath: join(folder, lockName), stale: 5000, onCompromised: () => undefined })
      },
      catch: failure,
    }),
    (unlock) => Effect.ignore(Effect.tryPromise(() => unlock())),
  )

/** Removes the segments that were replaced, and whatever a killed writer left. */
const removeUnused = (folder: string): void => {
  const files = Object.values(readManifest(folder)?.parts ?? {}).flat()
  const used = new Set([
    manifestPath(folder),
    ...[lockName, ...files.map(({ name }) => name)].map((name) => join(folder, name)),
  ])
  for (const name of readdirSync(folder)) {
    if (!used.has(join(folder, name))) rmSync(join(folder, name), { recursive: true, force: true })
  }
}

/**
 * Moves the index to its next state in one step: a kill leaves the former one. The folder holds nothing else.
 * `plan` is given the manifest that the update builds on, if its segments can be read, and gives nothing to leave it.
 */
export const writeIndex = Effect.fnUntraced(function* <Stamp, E, R>(
  folder: string,
  plan: (former: Manifest<Stamp> | undefined) => Effect.Effect<IndexUpdate<Stamp, E> | undefined, E, R>,
) {
  yield* lockFolder(folder)
  yield* Effect.addFinalizer(() => Effect.ignore(attempt(() => removeUnused(folder))))
  const found = readManifest<Stamp>(folder)
  const opensWhole = attempt(() => {
    for (const { name } of Object.values(found?.parts ?? {}).flat()) openSegment(join(folder, name)).close()
  })
  const former = (yield* Effect.isSuccess(opensWhole)) ? found : undefined
  const update = yield* plan(former)
  if (update === undefined) return
  const parts: Record<string, ReadonlyArray<SegmentFile>> = { ...former?.parts }
  for (const [part, { mode, records }] of Records.toEntries<string, PartUpdate<E>>(update.parts)) {
    if (mode === "amend" && former === undefined) return yield* failure(`there are no ${part} to amend`)
    const stored = Stream.map(records, (record) => toStored(part, record))
    const files = [yield* writeSegment(folder, part, stored), ...(mode === "amend" ? (parts[part] ?? []) : [])]
    parts[part] = yield* compact(
      folder,
      part,
      files.filter(({ bytes }) => bytes > 0),
    )
  }
  const manifest: Manifest<Stamp> = { format: indexFormat, head: update.head, stamp: update.stamp, parts }
  yield* attempt(() => writeChecked(manifestPath(folder), manifest))
}, Effect.scoped)

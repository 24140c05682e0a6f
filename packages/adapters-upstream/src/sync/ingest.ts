import { basename } from "node:path"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { FeedFailed, type SyncError, type SyncRun } from "@glacis/domain/sync/source"
import { Effect, Result, Stream } from "effect"

/** Wide rows go in short statements, because the embedded engine runs one at a time. */
const batchSize = 100

/** Decodes a feed's records. One that cannot be understood is counted and skipped. */
export const understood =
  <Raw, Item>(run: SyncRun, decode: (raw: Raw) => Item | undefined) =>
  <E>(records: Stream.Stream<Raw, E>): Stream.Stream<Item, E> =>
    Stream.filterMap(records, (raw) => {
      const item = decode(raw)
      run.tally(item === undefined ? { rejected: 1 } : { read: 1 })
      return item === undefined ? Result.failVoid : Result.succeed(item)
    })

/** Saves one batch while the next is being read. Gives the number of records offered. */
export const saveInBatches =
  <Item>(run: SyncRun, save: (batch: ReadonlyArray<Item>) => Effect.Effect<number, Unavailable>) =>
  (items: Stream.Stream<Item, SyncError>): Effect.Effect<number, SyncError> =>
    items.pipe(
      Stream.grouped(batchSize),
      Stream.buffer({ capacity: 2 }),
      Stream.mapEffect(
        Effect.fnUntraced(function* (batch) {
          yield* run.beforeWrite
          run.tally({ changed: yield* save(batch) })
          return batch.length
        }),
      ),
      Stream.runSum,
    )

export const noRecords = (file: string): FeedFailed =>
  new FeedFailed({ detail: `${basename(file)} holds no record that Glacis can read` })

interface Snapshot<Raw, Item> {
  readonly file: string
  readonly date: string
  readonly records: Stream.Stream<Raw, SyncError>
  readonly decode: (raw: Raw) => Item | undefined
  readonly replace: (items: Stream.Stream<Item, SyncError>) => Effect.Effect<number, SyncError>
}

/** For a feed that comes whole: the newest copy replaces the stored one, and an empty copy is a fault. */
export const saveSnapshot = Effect.fnUntraced(function* <Raw, Item>(run: SyncRun, snapshot: Snapshot<Raw, Item>) {
  const { file, date, records, decode, replace } = snapshot
  if (date < (run.dataDate() ?? "")) return run.complete(date)
  const firstReadable = yield* Stream.runHead(Stream.filter(records, (raw) => decode(raw) !== undefined))
  if (firstReadable._tag === "None") return yield* noRecords(file)
  yield* run.beforeWrite
  run.tally({ changed: yield* replace(understood(run, decode)(records)) })
  run.complete(date)
})

import { Clock, Duration, Effect, Schema, Stream } from "effect"
import { type Caller, meteredAs, signInRequired } from "../../kernel/access/caller.ts"
import { Forbidden, LimitReached, NotFound, Unavailable } from "../../kernel/errors.ts"
import { Meters } from "../../kernel/metering/meters.ts"
import { Dataset, datasets, mayExport } from "./dataset.ts"
import { type Snapshot, SnapshotStore } from "./snapshot-store.ts"

/** From the first byte up to, and without, the last. */
export interface ByteRange {
  readonly start: number
  readonly end: number
}

/** The compressed bytes, a piece at a time. `afterRead` runs before a piece is handed on. */
export const bytesOfSnapshot = (
  store: SnapshotStore["Service"],
  snapshot: Snapshot,
  { start, end }: ByteRange,
  afterRead: (isLast: boolean) => Effect.Effect<void, Unavailable> = () => Effect.void,
): Stream.Stream<Uint8Array, Unavailable> =>
  Stream.unfold(
    start,
    Effect.fnUntraced(function* (offset) {
      if (offset >= end) return undefined
      const piece = (yield* store.read(snapshot, offset)).subarray(0, end - offset)
      yield* afterRead(offset + piece.length === end)
      return [piece, offset + piece.length] as const
    }),
  )

const longestStall = Duration.toMillis(Duration.minutes(5))

/** Holds a key's one stream until the scope closes, the last piece is read, or the reader has stalled. */
export const leaseStream = Effect.fnUntraced(function* (keyId: string, snapshot: Snapshot) {
  const store = yield* SnapshotStore
  const acquired = yield* Effect.acquireRelease(
    store.lease(keyId, snapshot).pipe(
      Effect.catchDefect(Effect.fail),
      Effect.mapError(
        (cause) => new Unavailable({ detail: "Export concurrency control unavailable; retry shortly", cause }),
      ),
    ),
    // A lease that cannot be released expires by itself.
    (lease) => Effect.ignore(lease?.release ?? Effect.void),
  )
  if (acquired === undefined) {
    return yield* new LimitReached({ detail: "Export already in progress for this key", retryAfterSeconds: 10 })
  }

  let [isHeld, readAt] = [true, yield* Clock.currentTimeMillis]
  const renew = Effect.gen(function* () {
    const hasStalled = (yield* Clock.currentTimeMillis) - readAt > longestStall
    isHeld = !hasStalled && (yield* Effect.orElseSucceed(acquired.renew, () => true))
  })
  yield* Effect.forkScoped(Effect.repeat(Effect.delay(renew, "2 seconds"), { while: () => isHeld }))

  // A client asks for the next dataset the moment it has the last byte, so the lease has to be gone by then.
  const release = Effect.ignore(acquired.release)
  const afterRead = Effect.fnUntraced(function* (isLast: boolean) {
    if (!isHeld) return yield* new Unavailable({ detail: "The stream has lost its lease" })
    readAt = yield* Clock.currentTimeMillis
    if (isLast) yield* release
  })
  return { release, bytes: (range: ByteRange) => bytesOfSnapshot(store, snapshot, range, afterRead) }
})

const notBuilt = (dataset: Dataset): Unavailable =>
  new Unavailable({
    detail: `${dataset} is not built yet. It is built after a sync, or by \`glacis admin export build\`.`,
    retryAfterSeconds: 3600,
  })

/** For a caller that has passed the gate with `exportPolicy`. */
export const openDownload = Effect.fnUntraced(function* (dataset: string, caller: Caller) {
  const [key, owner] = [caller.internalKey, meteredAs(caller)]
  if (key === undefined || owner === undefined) return yield* signInRequired()
  if (!Schema.is(Dataset)(dataset)) {
    return yield* new NotFound({ detail: `No such dataset. The datasets are ${Dataset.literals.join(", ")}.` })
  }
  if (!mayExport(key.exportTier, dataset)) {
    return yield* new Forbidden({ detail: `${dataset} needs the ${datasets[dataset].tier} export tier` })
  }
  const snapshotStore = yield* SnapshotStore
  const meters = yield* Meters
  const snapshot = (yield* snapshotStore.current).get(dataset) ?? (yield* notBuilt(dataset))
  const stream = yield* leaseStream(key.id, snapshot)
  yield* meters.count(owner, ["exports"])
  return { snapshot, tier: key.exportTier, ...stream }
})
export type SnapshotDownload = Effect.Success<ReturnType<typeof openDownload>>

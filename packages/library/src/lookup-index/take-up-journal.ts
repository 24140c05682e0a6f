import { renameSync, rmSync } from "node:fs"
import { basename } from "node:path"
import { type EntryKind, entryPaths, removeAbandonedDrafts } from "@glacis/adapters-index/files/journal"
import { openSegment } from "@glacis/adapters-index/files/read-segment"
import { IndexDamaged } from "@glacis/adapters-index/files/segment-layout"
import { readActs } from "@glacis/adapters-index/firewall/journalled-acts"
import { listingOf } from "@glacis/adapters-index/packages/journalled-listings"
import { forgetOldEntries, takeUpOnce } from "@glacis/adapters-sql/firewall/audit/journal-ledger"
import { carryOut } from "@glacis/domain/firewall/enforce"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { findEcosystem } from "@glacis/domain/packages/ecosystem"
import { ListingStore } from "@glacis/domain/packages/registry/registry"
import { Array as Arrays, Effect, Layer, Predicate } from "effect"
import type { Settings } from "../settings/settings.ts"
import { layoutOf } from "./layout.ts"

const onDisk = <Value>(work: () => Value): Effect.Effect<Value, Unavailable> =>
  Effect.try({ try: work, catch: (cause) => new Unavailable({ detail: "Cannot take up the journal", cause }) })

const takeUpActs = (path: string) =>
  Effect.flatMap(
    onDisk(() => readActs(path)),
    (acts) => takeUpOnce(basename(path), carryOut(acts)),
  )

const listingsIn = (path: string) => {
  const segment = openSegment(path)
  try {
    return [...segment.records()]
  } finally {
    segment.close()
  }
}

const listingsPerCommit = 50

const takeUpListings = Effect.fnUntraced(function* (path: string) {
  const store = yield* ListingStore
  const saveIfNewer = Effect.fnUntraced(function* ({ stored, ...named }: ReturnType<typeof listingOf>) {
    const ecosystem = findEcosystem(named.ecosystem)
    if (ecosystem === undefined || stored === null) return
    const [held] = yield* store.find([{ ...named, ecosystem }])
    if (held === undefined || held.fetchedAt <= stored.fetchedAt) yield* store.save({ ...named, ecosystem }, stored)
  })
  const batches = Arrays.chunksOf(yield* onDisk(() => listingsIn(path)), listingsPerCommit)
  for (const [place, batch] of batches.entries())
    yield* takeUpOnce(`${basename(path)} ${place}`, Effect.forEach(batch.map(listingOf), saveIfNewer))
})

/** Kept for whoever wants to look into it, under a name that is not read again. */
const setAside = (path: string, cause: unknown) =>
  Effect.andThen(
    onDisk(() => renameSync(path, `${path}.damaged`)),
    Effect.logWarning(`Could not take up ${path}, which is now ${basename(path)}.damaged: ${cause}`),
  )

const takeUpAll = Effect.fnUntraced(function* <R>(
  folder: string,
  kind: EntryKind,
  takeUp: (path: string) => Effect.Effect<void, Unavailable, R>,
) {
  for (const path of yield* onDisk(() => entryPaths(folder, kind))) {
    yield* takeUp(path).pipe(
      Effect.andThen(onDisk(() => rmSync(path, { force: true }))),
      Effect.catchDefect((defect) => setAside(path, defect)),
      Effect.catch((error) => {
        if (error.cause instanceof IndexDamaged) return setAside(path, error.cause.message)
        // Another process has taken it up.
        const isGone = Predicate.hasProperty(error.cause, "code") && error.cause.code === "ENOENT"
        return isGone ? Effect.void : Effect.fail(error)
      }),
    )
  }
})

export const takeUpJournal = (folder: string) =>
  Effect.andThen(takeUpAll(folder, "acts", takeUpActs), takeUpAll(folder, "listings", takeUpListings))

const lookEveryMillis = 200

/** Whoever opens a data directory takes up its journal before anything else, and then as entries arrive. */
export const journalLayer = ({ databaseUrl, dataDir }: Settings) =>
  Layer.effectDiscard(
    Effect.gen(function* () {
      if (databaseUrl !== undefined) return
      const folder = layoutOf(dataDir).journal
      yield* takeUpJournal(folder)
      yield* forgetOldEntries
      yield* onDisk(() => removeAbandonedDrafts(folder))
      yield* takeUpJournal(folder).pipe(
        Effect.catchCause((cause) =>
          Effect.andThen(Effect.logWarning("Could not take up the journal", cause), Effect.sleep("10 seconds")),
        ),
        Effect.delay(lookEveryMillis),
        Effect.forever,
        Effect.forkScoped,
      )
    }),
  )

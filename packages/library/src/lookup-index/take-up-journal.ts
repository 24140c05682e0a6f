import { renameSync, rmSync } from "node:fs"
import { basename } from "node:path"
import { type EntryKind, entryPaths, removeAbandonedDrafts } from "@glacis/adapters-index/files/journal"
import { onDisk } from "@glacis/adapters-index/files/on-disk"
import { openSegment } from "@glacis/adapters-index/files/read-segment"
import { IndexDamaged } from "@glacis/adapters-index/files/segment-layout"
import { readActs } from "@glacis/adapters-index/firewall/journalled-acts"
import { listingOf } from "@glacis/adapters-index/packages/journalled-listings"
import { forgetOldEntries, takeUpOnce } from "@glacis/adapters-sql/firewall/audit/journal-ledger"
import { carryOut } from "@glacis/domain/firewall/enforce"
import { AccountStore } from "@glacis/domain/identity/accounts/account-store"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { findEcosystem } from "@glacis/domain/packages/ecosystem"
import { ListingStore } from "@glacis/domain/packages/registry/registry"
import { Array as Arrays, Effect, Layer, Predicate } from "effect"
import type { Settings } from "../settings/settings.ts"
import { layoutOf } from "./layout.ts"

const cannotTakeUp = "Cannot take up the journal"

const takeUpActs = Effect.fnUntraced(function* (path: string) {
  const accountStore = yield* AccountStore
  const acts = yield* onDisk(cannotTakeUp, () => readActs(path))
  if ((yield* accountStore.findOrganization(acts.member.orgId)) === undefined)
    return yield* setAside(path, "its organisation no longer exists")
  yield* takeUpOnce(basename(path), carryOut(acts))
})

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
  const batches = Arrays.chunksOf(yield* onDisk(cannotTakeUp, () => listingsIn(path)), listingsPerCommit)
  for (const [place, batch] of batches.entries())
    yield* takeUpOnce(`${basename(path)} ${place}`, Effect.forEach(batch.map(listingOf), saveIfNewer))
})

/** Kept for whoever wants to look into it, under a name that is not read again. */
const setAside = (path: string, cause: unknown) =>
  Effect.andThen(
    onDisk(cannotTakeUp, () => renameSync(path, `${path}.refused`)),
    Effect.logWarning(`Could not take up ${path}, which is now ${basename(path)}.refused: ${cause}`),
  )

const isGone = (cause: unknown): boolean => Predicate.hasProperty(cause, "code") && cause.code === "ENOENT"

/** Gives false for an entry that stays for another try. It keeps neither the others nor the command from going on. */
const takeUpEntry = <R>(path: string, takeUp: Effect.Effect<void, Unavailable, R>) =>
  takeUp.pipe(
    Effect.andThen(onDisk(cannotTakeUp, () => rmSync(path, { force: true }))),
    Effect.catchDefect((defect) => setAside(path, defect)),
    Effect.catch((error) =>
      error.cause instanceof IndexDamaged ? setAside(path, "it is damaged") : Effect.fail(error),
    ),
    Effect.as(true),
    Effect.catch(({ detail, cause }) =>
      // Another process has taken it up.
      isGone(cause)
        ? Effect.succeed(true)
        : Effect.as(Effect.logWarning(`${path} has to wait. ${detail}: ${cause}`), false),
    ),
  )

/** Gives whether it left nothing. */
export const takeUpJournal = Effect.fnUntraced(function* (folder: string) {
  const listed = (kind: EntryKind) => onDisk(cannotTakeUp, () => entryPaths(folder, kind))
  const acts = yield* Effect.forEach(yield* listed("acts"), (path) => takeUpEntry(path, takeUpActs(path)))
  const listings = yield* Effect.forEach(yield* listed("listings"), (path) => takeUpEntry(path, takeUpListings(path)))
  return [...acts, ...listings].every(Boolean)
})

export const hasJournalledActs = ({ databaseUrl, dataDir }: Settings): Effect.Effect<boolean, Unavailable> =>
  onDisk(cannotTakeUp, () => databaseUrl === undefined && entryPaths(layoutOf(dataDir).journal, "acts").length > 0)

const lookEveryMillis = 200

/** Whoever opens a data directory takes up its journal before anything else, and then as entries arrive. */
export const journalLayer = ({ databaseUrl, dataDir }: Settings) =>
  Layer.effectDiscard(
    Effect.gen(function* () {
      if (databaseUrl !== undefined) return
      const folder = layoutOf(dataDir).journal
      if (yield* takeUpJournal(folder)) yield* forgetOldEntries
      yield* onDisk(cannotTakeUp, () => removeAbandonedDrafts(folder))
      yield* takeUpJournal(folder).pipe(
        Effect.orElseSucceed(() => false),
        Effect.flatMap((isEmpty) => (isEmpty ? Effect.void : Effect.sleep("10 seconds"))),
        Effect.delay(lookEveryMillis),
        Effect.forever,
        Effect.forkScoped,
      )
    }),
  )

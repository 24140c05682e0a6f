import { createHash } from "node:crypto"
import { createReadStream } from "node:fs"
import { join } from "node:path"
import { isInFuture } from "@glacis/domain/sync/data-age"
import type { SyncError, SyncRun } from "@glacis/domain/sync/source"
import { Clock, Effect, Option, Schema } from "effect"
import { unreadable } from "./files.ts"

const cursorKey = "folder"

const Loaded = Schema.fromJsonString(
  Schema.Struct({ digest: Schema.String, asOf: Schema.NullOr(Schema.Finite), rejected: Schema.Int }),
)

/** After this, files that were loaded before are read again. */
export const forgetFiles = (run: SyncRun): Effect.Effect<void, SyncError> =>
  Effect.forEach(
    [...run.cursor.keys()].filter((key) => key === cursorKey || key.startsWith("loaded:")),
    (key) => run.setCursor(key, undefined),
    { discard: true },
  )

type Load = (run: SyncRun) => Effect.Effect<void, SyncError>

export interface Files {
  readonly folder: string
  readonly paths: ReadonlyArray<string>
  /** Another release may read the same files better. */
  readonly release: string
}

const digestOf = async ({ folder, paths, release }: Files): Promise<string> => {
  const hash = createHash("sha256").update(JSON.stringify([release, paths]))
  for (const path of paths) {
    for await (const chunk of createReadStream(join(folder, path), { highWaterMark: 2 ** 20 })) hash.update(chunk)
  }
  return hash.digest("base64")
}

const loadAndRemember = Effect.fnUntraced(function* (run: SyncRun, digest: string, load: Load) {
  yield* run.setCursor(cursorKey, undefined)
  let [complete, rejected, date] = [false, 0, ""]
  yield* load({
    ...run,
    complete: (dataDate = "") => {
      complete = true
      if (dataDate > date) date = dataDate
      run.complete(dataDate || undefined)
    },
    tally: (counts) => {
      rejected += counts.rejected ?? 0
      run.tally(counts)
    },
  })
  // Some indexes bear no date at all.
  const asOf = date === "" ? yield* Clock.currentTimeMillis : Date.parse(date)
  const loaded = { digest, rejected, asOf: complete ? asOf : null }
  yield* run.setCursor(cursorKey, JSON.stringify(loaded))
  return loaded
})

/**
 * Skips the load when these are the files that the source last loaded without a fault, and reports what that run did.
 * Files count as old as their newest date, and never make newer data look older.
 */
export const unlessLoaded = Effect.fnUntraced(function* (run: SyncRun, files: Files, load: Load) {
  const digest = yield* Effect.tryPromise({ try: () => digestOf(files), catch: unreadable(files.folder) })
  const last = Option.getOrUndefined(Schema.decodeUnknownOption(Loaded)(run.cursor.get(cursorKey)))
  const isRepeat = last?.digest === digest && !isInFuture(last.asOf ?? 0, yield* Clock.currentTimeMillis)
  if (isRepeat) run.tally({ rejected: last.rejected })
  const { asOf } = isRepeat ? last : yield* loadAndRemember(run, digest, load)
  if (asOf === null) return
  run.complete(undefined, run.earlierAge && run.earlierAge.asOf >= asOf ? run.earlierAge : { asOf, fromFiles: true })
})

import { IndexInstead } from "@glacis/adapters-upstream/packages/osv-first-archive"
import { IndexSource } from "@glacis/domain/policy/lookup-index/index-source"
import type { IndexValues } from "@glacis/domain/policy/lookup-index/records"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Context, Effect, Exit, Layer, Stream } from "effect"
import { type FindSignals, withFirstArchives } from "../lookup-index/archive-lookups.ts"
import { indexArchive } from "../lookup-index/first-archives.ts"
import { hasIndex, refreshIndex } from "../lookup-index/refresh-index.ts"
import type { Settings } from "../settings/settings.ts"
import { type App, appLayer } from "../wiring/app.ts"
import { type Operator, operatorBackend } from "./operator-backend.ts"

const refreshAtEnd = (settings: Settings, app: Context.Context<App>, isWanted: () => boolean) =>
  Effect.addFinalizer((exit) =>
    !Exit.hasInterrupts(exit) && isWanted()
      ? Effect.interruptible(Effect.provideContext(refreshIndex(settings), app))
      : Effect.void,
  )

/** When the command ends, it brings the index up to date, but does not wait for a first one. */
export const databaseBackend = Effect.fnUntraced(function* (settings: Settings, operator: Operator) {
  const app = yield* Layer.build(appLayer(settings))
  yield* refreshAtEnd(settings, app, () => hasIndex(settings))
  return yield* Effect.provideContext(operatorBackend(operator), app)
})

const signalsFrom =
  (source: IndexSource["Service"]): FindSignals =>
  (cveIds) =>
    Stream.runFold(
      source.recordsOf("signals", cveIds),
      () => new Map<string, IndexValues["signals"]>(),
      (found, [id, json]) => (json === null ? found : found.set(id, JSON.parse(json))),
    )

/**
 * For a command that waits for verdicts from a data directory. It leaves an index for the next one. A large first archive
 * is only indexed, and `importLater` is told of those sources once the database is closed.
 */
export const verdictBackend = Effect.fnUntraced(function* (
  settings: Settings,
  operator: Operator,
  importLater: (sources: ReadonlyArray<string>) => Effect.Effect<void>,
) {
  const unimported: Array<string> = []
  yield* Effect.addFinalizer((exit) =>
    unimported.length === 0 || Exit.hasInterrupts(exit) ? Effect.void : importLater(unimported),
  )
  const app = yield* Layer.build(appLayer(settings))
  yield* refreshAtEnd(settings, app, () => true)
  const findSignals = signalsFrom(Context.get(app, IndexSource))
  const { lookups, reopen } = yield* Effect.provideContext(withFirstArchives(settings, findSignals), app)
  const ports = Context.add(
    Context.merge(app, lookups),
    IndexInstead,
    Effect.fnUntraced(function* (source, archive, advisories) {
      const { syncedAt } = yield* Context.get(app, CoverageLookup).coverage
      if (syncedAt.has(source) || !(yield* indexArchive(settings.dataDir, source, archive, advisories))) return false
      unimported.push(source)
      yield* Context.get(app, SyncStore).removeSample
      return yield* Effect.as(reopen, true)
    }),
  )
  return yield* Effect.provideContext(operatorBackend(operator), ports)
})

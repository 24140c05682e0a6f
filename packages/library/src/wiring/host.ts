import { AuditLog } from "@glacis/domain/firewall/audit/audit-log"
import { AuditSink } from "@glacis/domain/firewall/audit/audit-sink"
import type { Environment } from "@glacis/domain/kernel/environment"
import { memoised } from "@glacis/domain/kernel/memoised"
import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { advisorySource, hasLostRecords } from "@glacis/domain/sync/coverage"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { type Context, Effect, Layer, Option } from "effect"
import { readSettings } from "../settings/settings.ts"
import { appLayer } from "./app.ts"

/** Gives a way to use the port that the caller has at the time of each call, or else the one that was wired. */
const latest = <Id, Shape>(port: Context.Service<Id, Shape>) =>
  Effect.map(
    port,
    (wired) =>
      <A, E>(use: (service: Shape) => Effect.Effect<A, E>): Effect.Effect<A, E> =>
        Effect.flatMap(Effect.serviceOption(port), (own) => use(Option.getOrElse(own, () => wired))),
  )

const rememberedStores = 8

/** The database's coverage is that of the store that was synced. A host's store has it only where it holds the records. */
const coverageOfTheStoreInUse = Effect.gen(function* () {
  const wiredStore = yield* AdvisoryStore
  const database = yield* CoverageLookup
  // Counting can be slow, so a store that passed is not asked again until the next sync.
  const passedBy = memoised(rememberedStores, (_store: AdvisoryStore["Service"]) => new Map<string, number>())

  const coverage = Effect.gen(function* () {
    const synced = yield* database.coverage
    const store = Option.getOrElse(yield* Effect.serviceOption(AdvisoryStore), () => wiredStore)
    if (store === wiredStore) return synced
    const passed = passedBy(store)
    const syncedAt = new Map(synced.syncedAt)
    for (const ecosystem of Ecosystem.literals) {
      const source = advisorySource(ecosystem)
      const at = syncedAt.get(source)
      if (at === undefined || passed.get(source) === at) continue
      if (hasLostRecords(yield* store.count(ecosystem), synced.records?.get(source) ?? 0)) syncedAt.delete(source)
      else passed.set(source, at)
    }
    return { ...synced, syncedAt }
  })
  return CoverageLookup.of({ coverage })
})

/** Whoever replaces a store replaces its small port too. Else verdicts would miss the advisories that a sync has saved. */
const followingTheirStores = Layer.mergeAll(
  Layer.effect(
    AdvisoryLookup,
    Effect.map(latest(AdvisoryStore), (use) =>
      AdvisoryLookup.of({
        dossiers: (keys) => use((store) => store.dossiers(keys)),
        isEmpty: use((store) => store.isEmpty),
      }),
    ),
  ),
  Layer.effect(CoverageLookup, coverageOfTheStoreInUse),
  Layer.effect(
    AuditSink,
    Effect.map(latest(AuditLog), (use) => AuditSink.of({ append: (entries) => use((log) => log.append(entries)) })),
  ),
)

/** Every port, for a service that embeds Glacis and may replace some. */
export const hostLayer = (environment: Environment, workerFile?: URL) =>
  readSettings(environment, { dataDir: Option.none(), preset: Option.none() }).pipe(
    Effect.map((settings) => Layer.provideMerge(followingTheirStores, appLayer(settings, workerFile))),
    Layer.unwrap,
  )

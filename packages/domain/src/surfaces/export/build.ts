import { Clock, Duration, Effect, Predicate } from "effect"
import { FlagStore } from "../../kernel/access/flags.ts"
import { flagRefusal } from "../../kernel/access/policy.ts"
import { InternalSettings } from "../../kernel/internal/settings.ts"
import { toInstant } from "../../kernel/text.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { isInFuture } from "../../sync/data-age.ts"
import { type Derivation, derivedSource } from "../../sync/derivation.ts"
import { runPlan } from "../../sync/run-plan.ts"
import { type SourceState, SyncStore } from "../../sync/sync-store.ts"
import { InternalKeyStore } from "../internal/key-store.ts"
import { Dataset, datasets } from "./dataset.ts"
import { exportPolicy } from "./manifest.ts"
import { SnapshotStore, type SourceMark } from "./snapshot-store.ts"

const markOf = ({ name, generation, succeededAt, dataDate }: SourceState): SourceMark => ({
  source: name,
  generation,
  synced_at: succeededAt === null ? null : toInstant(succeededAt),
  data_date: dataDate,
})

const buildOf = (dataset: Dataset): Derivation<SyncStore | CoverageLookup | SnapshotStore> => ({
  name: `export-${dataset}`,
  version: 1,
  dependsOn: datasets[dataset].sources,
  run: Effect.gen(function* () {
    const syncStore = yield* SyncStore
    const snapshotStore = yield* SnapshotStore
    // Read before the records, so that a snapshot holds at least what it claims to.
    const states = yield* syncStore.states
    const marks = datasets[dataset].sources.map((source) => states.get(source)).filter(Predicate.isNotUndefined)
    return yield* snapshotStore.build(dataset, marks.map(markOf))
  }),
})

/** The builds of the datasets that have a source loaded to its end. Sample data is no source. */
export const possibleBuilds = Effect.gen(function* () {
  const coverageLookup = yield* CoverageLookup
  const { syncedAt } = yield* coverageLookup.coverage
  return Dataset.literals
    .filter((dataset) => datasets[dataset].sources.some((source) => syncedAt.has(source)))
    .map(buildOf)
})

/** A build takes minutes at full size, so none starts by itself while nobody could download it. */
export const wantedBuilds = Effect.gen(function* () {
  const flagStore = yield* FlagStore
  if (flagRefusal(exportPolicy, (yield* flagStore.current).enabled) !== undefined) return []
  const internalSettings = yield* InternalSettings
  const internalKeyStore = yield* InternalKeyStore
  const hasKey = internalSettings.sharedKey !== undefined || (yield* internalKeyStore.anyLive)
  return hasKey ? yield* possibleBuilds : []
})

const restPerWork = 20
const retryAfter = Duration.minutes(5)

/**
 * Advisories change every few minutes. The pause is proportional to the last build, so that each dataset takes at most
 * a twentieth of a server's time.
 */
export const nextBuildAt = (state: SourceState | undefined): number => {
  if (!state?.attemptedAt) return 0
  if (state.error !== null) return state.attemptedAt + Duration.toMillis(retryAfter)
  return state.attemptedAt + restPerWork * Math.max(0, (state.succeededAt ?? 0) - state.attemptedAt)
}

export const buildDue = Effect.gen(function* () {
  const syncStore = yield* SyncStore
  for (const build of yield* wantedBuilds) {
    const state = (yield* syncStore.states).get(derivedSource(build.name))
    const now = yield* Clock.currentTimeMillis
    if (
      nextBuildAt(state) > now &&
      !isInFuture(state?.succeededAt ?? 0, now) &&
      !isInFuture(state?.attemptedAt ?? 0, now)
    )
      continue
    const [outcome] = yield* runPlan({ derivations: [build], whenBusy: "skip" })
    if (outcome === undefined) continue
    yield* outcome.error === null
      ? Effect.logInfo(`Built ${build.name}: ${outcome.records} records`)
      : Effect.logWarning(`Could not build ${build.name}: ${outcome.error}`)
  }
})

export const keepBuildingExports = buildDue.pipe(
  Effect.catchCause((cause) => Effect.logWarning("Could not build the export", cause)),
  Effect.andThen(Effect.sleep("5 seconds")),
  Effect.forever,
)

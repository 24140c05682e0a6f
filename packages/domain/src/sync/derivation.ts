import { Clock, Duration, Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Coverage } from "./coverage.ts"
import { CoverageLookup } from "./coverage-lookup.ts"
import { runSync, type SyncOptions } from "./run-sync.ts"
import type { SyncRun } from "./source.ts"
import { type SourceState, SyncStore } from "./sync-store.ts"

/** Data that is computed from sources, once for each change of them. */
export interface Derivation<R = never> {
  readonly name: string
  /** Raise it when the computation changes, so that an upgrade computes again. */
  readonly version: number
  /** Names of sources, or the `derivedSource` of a derivation that is listed earlier. */
  readonly dependsOn: ReadonlyArray<string>
  /** For a result that ages even when no source changes. */
  readonly atLeastEvery?: Duration.Duration
  /** Gives the number of records derived. It may be killed at any point, and then runs again. */
  readonly run: Effect.Effect<number, Unavailable, R>
}

/** A derivation is leased and recorded as a source is, under this name. */
export const derivedSource = (name: string): string => `derived:${name}`

/** Whether it has run to its end at least once. */
export const isDerived = ({ syncedAt }: Coverage, name: string): boolean => syncedAt.has(derivedSource(name))

const inputsKey = "inputs"

/** All that a result depends on, as text. Empty while there is nothing to derive from. */
const describeInputs = (
  { version, dependsOn, atLeastEvery }: Derivation<unknown>,
  states: ReadonlyMap<string, SourceState>,
  sample: boolean,
  now: number,
): string => {
  const generations = dependsOn.flatMap((name) => {
    const generation = states.get(name)?.generation ?? 0
    return generation === 0 ? [] : `${name}@${generation}`
  })
  if (generations.length === 0 && !sample) return ""
  const period = atLeastEvery === undefined ? 0 : Math.floor(now / Duration.toMillis(atLeastEvery))
  return JSON.stringify({ version, generations, sample, period })
}

/** Runs a derivation if its inputs have changed. Gives "busy" while another process is running it. */
export const derive = Effect.fn("derive")(function* <R>(derivation: Derivation<R>, options?: SyncOptions) {
  const store = yield* SyncStore
  const coverageLookup = yield* CoverageLookup
  const name = derivedSource(derivation.name)
  const states = yield* store.states
  // Read before the work, so that what changes during it is seen by the next run.
  const inputs = describeInputs(
    derivation,
    states,
    (yield* coverageLookup.coverage).sample,
    yield* Clock.currentTimeMillis,
  )
  const state = states.get(name)
  const isUnfinished = state !== undefined && (state.run !== null || state.error !== null)
  if (!isUnfinished && inputs === ((yield* store.cursorOf(name)).get(inputsKey) ?? "")) return "current"

  const services = yield* Effect.context<R>()
  let records = state?.records ?? 0
  const work = Effect.fnUntraced(function* (run: SyncRun) {
    run.progress("computing")
    records = yield* Effect.provideContext(derivation.run, services)
    run.tally({ changed: Math.max(records, state?.records ?? 0) })
    run.complete()
    yield* run.setCursor(inputsKey, inputs)
  })
  return (yield* runSync({ name, count: Effect.sync(() => records) }, work, options)) ?? "busy"
})

import { Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import { type Derivation, derive } from "./derivation.ts"
import { runSync, type SyncReport } from "./run-sync.ts"
import type { Source } from "./source.ts"
import { SyncStore } from "./sync-store.ts"

/** A change to one source: a fetch from its upstream, a load of files, or a removal of records. */
export interface SourceJob {
  readonly source: Pick<Source, "name" | "count">
  readonly work: Source["pull"]
  /** Skips the job when another process has tried the source since then. */
  readonly notTriedSince?: number
}

export interface SyncPlan<R> {
  readonly jobs?: ReadonlyArray<SourceJob>
  readonly derivations?: ReadonlyArray<Derivation<R>>
  /** What to do about a source or a derivation that another process is at, as a running server may be. */
  readonly whenBusy: "wait" | "skip"
}

/** For whoever shows a sync while it runs. */
export interface SyncObserver {
  readonly progressOf?: (name: string) => (step: string, fraction: number | null) => void
  readonly onWaiting?: (name: string) => Effect.Effect<void>
  readonly onReport?: (report: SyncReport) => Effect.Effect<void>
}

interface Step<R> {
  readonly name: string
  readonly attempt: Effect.Effect<SyncReport | "busy" | "current", Unavailable, R>
}

/**
 * Every sync runs here: the sources one after another, then the derivations whose inputs have changed.
 * A step's failure is in its report, and does not keep the later ones from running.
 */
export const runPlan = Effect.fn("runPlan")(function* <R = never>(
  { jobs = [], derivations = [], whenBusy }: SyncPlan<R>,
  { progressOf, onWaiting, onReport }: SyncObserver = {},
) {
  const syncStore = yield* SyncStore

  const takeTurn = Effect.fnUntraced(function* <R2>({ name, attempt }: Step<R2>) {
    const outcome = yield* attempt
    if (outcome !== "busy" || whenBusy === "skip") return outcome
    if (onWaiting !== undefined) yield* onWaiting(name)
    return yield* Effect.repeat(Effect.delay(attempt, "500 millis"), { while: (next) => next === "busy" })
  })

  const runStage = Effect.fnUntraced(function* <R2>(steps: ReadonlyArray<Step<R2>>) {
    const reports: Array<SyncReport> = []
    for (const step of steps) {
      const outcome = yield* takeTurn(step)
      if (typeof outcome === "string") continue
      reports.push(outcome)
      if (onReport !== undefined) yield* onReport(outcome)
    }
    // Whatever reads the tables next needs query plans that fit their new size.
    if (reports.length > 0) yield* syncStore.maintain
    return reports
  })

  const loaded = yield* runStage(
    jobs.map(({ source, work, notTriedSince }) => ({
      name: source.name,
      attempt: Effect.map(
        runSync(source, work, { notTriedSince, onProgress: progressOf?.(source.name) }),
        (report) => report ?? ("busy" as const),
      ),
    })),
  )
  const derived = yield* runStage(
    derivations.map((derivation) => ({
      name: derivation.name,
      attempt: derive(derivation, { onProgress: progressOf?.(derivation.name) }),
    })),
  )
  return [...loaded, ...derived]
})

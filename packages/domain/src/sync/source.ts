import { Context, Data, type Duration, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { DataAge } from "./data-age.ts"

/** A feed could not be fetched or read. The detail is shown to the operator. */
export class FeedFailed extends Data.TaggedError("FeedFailed")<{ readonly detail: string }> {}

export type SyncError = FeedFailed | Unavailable

/** One run of one source, as the feed sees it. */
export interface SyncRun {
  /** Where earlier runs got to. A value is kept from the moment it is set, so that a killed run resumes. */
  readonly cursor: ReadonlyMap<string, string>
  readonly setCursor: (key: string, value: string | undefined) => Effect.Effect<void, Unavailable>
  /** The date of the data that was there when the run began, or that it has loaded since. */
  readonly dataDate: () => string | null
  /**
   * Marks the source as loaded whole. A run that never calls this adds no coverage. Without an `age`, the data is
   * current.
   */
  readonly complete: (dataDate?: string, age?: DataAge) => void
  /** The age of the data that was there when the run began, if it is known. */
  readonly earlierAge: DataAge | undefined
  /** Call before each write. The first real record removes the sample data. */
  readonly beforeWrite: Effect.Effect<void, Unavailable>
  readonly tally: (counts: Partial<SyncTally>) => void
  readonly progress: (step: string, fraction?: number) => void
}

export interface SyncTally {
  readonly read: number
  readonly changed: number
  /** Records that could not be understood, and were skipped. */
  readonly rejected: number
}

export interface SourceInfo {
  readonly name: string
  /** Its folder under `--from`. It also names all the sources that share it. */
  readonly folder: string
  readonly title: string
  readonly licence: string
  /** What the publisher asks every user of the data to show. */
  readonly notice?: string
  /** Glacis could not confirm its terms of use, so it is fetched only once the operator turns it on. */
  readonly termsUnconfirmed?: true
  readonly every: Duration.Duration
}

export interface Probe {
  /** The variable that sets the address. */
  readonly setting: string
  /** Tries the address as a pull would, and loads nothing. */
  readonly attempt: Effect.Effect<void, FeedFailed>
}

export interface Source extends SourceInfo {
  /** Why it is not fetched, and what turns it on. Files are loaded regardless. */
  readonly turnedOff: string | undefined
  /** Why the upstream may not be contacted, if it may not: it is turned off, or Glacis is offline. */
  readonly barred: string | undefined
  readonly pull: (run: SyncRun) => Effect.Effect<void, SyncError>
  /** One for each address that it is fetched from. */
  readonly probes: ReadonlyArray<Probe>
  /** Judges by the path below the source's folder. */
  readonly recognises: (path: string) => boolean
  readonly load: (run: SyncRun, folder: string, path: string) => Effect.Effect<void, SyncError>
  readonly count: Effect.Effect<number, Unavailable>
}

/** In the order of a sync: what protects installs comes first. */
export class Sources extends Context.Service<Sources, ReadonlyArray<Source>>()("glacis/sync/Sources") {}

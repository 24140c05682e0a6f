import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { Dataset } from "./dataset.ts"

export const SnapshotFreshness = OpenStruct({
  /** Null for a source that was never loaded whole. Its records then add no coverage. */
  synced_at: Schema.NullOr(Instant),
  data_date: Schema.NullOr(Instant),
  /** The lines of the snapshot that name the source. */
  records: Schema.Int,
})
export type SnapshotFreshness = typeof SnapshotFreshness.Type

/** A source as it stood when a build began. */
export interface SourceMark extends Omit<SnapshotFreshness, "records"> {
  readonly source: string
  readonly generation: number
}

export interface Snapshot {
  readonly dataset: Dataset
  /** Names the stored bytes. */
  readonly buildId: string
  /** Goes up when the content changes. */
  readonly sequence: number
  readonly cursor: string
  readonly watermark: string
  readonly changedAt: string
  readonly records: number
  readonly bytes: number
  readonly sha256: string
  readonly sha256Uncompressed: string
  readonly sources: ReadonlyArray<SourceMark & SnapshotFreshness>
}

/** A key's right to its one stream. It lapses unless it is renewed, and keeps its snapshot's bytes while it lasts. */
export interface StreamLease {
  /** Gives false once the lease is lost. */
  readonly renew: Effect.Effect<boolean, Unavailable>
  readonly release: Effect.Effect<void, Unavailable>
}

export class SnapshotStore extends Context.Service<
  SnapshotStore,
  {
    readonly current: Effect.Effect<ReadonlyMap<Dataset, Snapshot>, Unavailable>
    /** Readers get the earlier snapshot until the new one is whole. Gives the number of records. */
    build(dataset: Dataset, sources: ReadonlyArray<SourceMark>): Effect.Effect<number, Unavailable>
    /** Some bytes from an offset on, and at least one. */
    read(snapshot: Snapshot, offset: number): Effect.Effect<Uint8Array, Unavailable>
    /** Gives nothing while the key has another stream, on any replica. */
    lease(keyId: string, snapshot: Snapshot): Effect.Effect<StreamLease | undefined, Unavailable>
  }
>()("glacis/surfaces/SnapshotStore") {}

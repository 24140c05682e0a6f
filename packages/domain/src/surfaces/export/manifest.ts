import { Clock, Context, Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { ExportTier } from "../../kernel/internal/internal-key.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { compareText, Instant, toInstant } from "../../kernel/text.ts"
import { type SourceState, SyncStore } from "../../sync/sync-store.ts"
import { Dataset, datasets, mayExport, schemaVersion } from "./dataset.ts"
import { type Snapshot, SnapshotFreshness, SnapshotStore } from "./snapshot-store.ts"

const ManifestEntry = OpenStruct({
  dataset: Dataset,
  tier_required: ExportTier,
  accessible: Schema.Boolean,
  delta: OpenStruct({ supported: Schema.Boolean }),
  source_freshness: Schema.Record(Schema.String, SnapshotFreshness),
  /** Absent above the caller's tier, and until the dataset is built. */
  snapshot: Schema.optionalKey(
    OpenStruct({
      watermark: Instant,
      url: Schema.String,
      records: Schema.Int,
      bytes: Schema.Int,
      sha256: Schema.String,
      sha256_uncompressed: Schema.String,
      cursor: Schema.String,
      snapshot_id: Schema.String,
    }),
  ),
})
export type ManifestEntry = typeof ManifestEntry.Type

export const Manifest = OpenStruct({
  schema_version: Schema.String,
  export_version: Schema.String,
  generated_at: Instant,
  tier: ExportTier,
  datasets: Schema.Array(ManifestEntry),
  signature: Schema.optionalKey(Schema.String),
})
export type Manifest = typeof Manifest.Type

/** Signs a text with the secret that the exporting and the importing instance share, if the operator set one. */
export const ManifestSigner = Context.Reference<((text: string) => string) | undefined>("glacis/surfaces/Signer", {
  defaultValue: () => undefined,
})

/** All that an import relies on, in a form that survives a reformatting of the file. */
export const signedText = (entries: ReadonlyArray<ManifestEntry>): string =>
  JSON.stringify(
    entries.map(({ dataset, snapshot, source_freshness }) => [
      dataset,
      snapshot?.sha256,
      snapshot?.sha256_uncompressed,
      Object.entries(source_freshness)
        .sort(([a], [b]) => compareText(a, b))
        .map(([source, { synced_at, data_date, records }]) => [source, synced_at, data_date, records]),
    ]),
  )

export const snapshotId = ({ dataset, sequence }: Snapshot, tier: ExportTier): string =>
  `${dataset}-${tier}-${String(sequence).padStart(6, "0")}`

/** A sync that changed nothing makes the snapshot fresh again, without a build. */
const freshnessOf = (
  { source, generation, synced_at, data_date, records }: Snapshot["sources"][number],
  states: ReadonlyMap<string, SourceState>,
): readonly [string, SnapshotFreshness] => {
  const state = states.get(source)
  const confirmedAt = state?.generation === generation && state.succeededAt
  return [source, { synced_at: confirmedAt ? toInstant(confirmedAt) : synced_at, data_date, records }]
}

export const describeExport = Effect.fnUntraced(function* (tier: ExportTier, built: ReadonlyMap<Dataset, Snapshot>) {
  const syncStore = yield* SyncStore
  const states = yield* syncStore.states
  const entries = Dataset.literals.map((dataset): ManifestEntry => {
    const [snapshot, accessible] = [built.get(dataset), mayExport(tier, dataset)]
    return {
      dataset,
      tier_required: datasets[dataset].tier,
      accessible,
      delta: { supported: false },
      source_freshness: Object.fromEntries(snapshot?.sources.map((source) => freshnessOf(source, states)) ?? []),
      ...(accessible &&
        snapshot && {
          snapshot: {
            watermark: snapshot.watermark,
            url: `/internal/v1/export/${dataset}/snapshot`,
            records: snapshot.records,
            bytes: snapshot.bytes,
            sha256: snapshot.sha256,
            sha256_uncompressed: snapshot.sha256Uncompressed,
            cursor: snapshot.cursor,
            snapshot_id: snapshotId(snapshot, tier),
          },
        }),
    }
  })
  const sign = yield* ManifestSigner
  return {
    schema_version: schemaVersion,
    export_version: "v1",
    generated_at: toInstant(yield* Clock.currentTimeMillis),
    tier,
    datasets: entries,
    ...(sign && { signature: sign(signedText(entries)) }),
  } satisfies Manifest
})

export const exportPolicy = internalPolicy("enable_internal_bulk_export")

export const getExportManifest = useCase({
  name: "getExportManifest",
  summary: "List the datasets of the bulk export, with their digests and the age of their sources",
  policy: exportPolicy,
  input: Schema.Struct({}),
  output: Manifest,
  run: Effect.fnUntraced(function* (_, { caller }) {
    const snapshotStore = yield* SnapshotStore
    return yield* describeExport(caller.internalKey?.exportTier ?? "premium", yield* snapshotStore.current)
  }),
})

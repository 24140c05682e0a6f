import { join } from "node:path"
import { Dataset, datasets, schemaVersion } from "@glacis/domain/surfaces/export/dataset"
import { Manifest, type ManifestEntry, ManifestSigner, signedText } from "@glacis/domain/surfaces/export/manifest"
import { FeedFailed, type SyncError, type SyncRun } from "@glacis/domain/sync/source"
import { Effect, Schema } from "effect"
import { instantOf } from "../../sync/dates.ts"
import type { FeedServices } from "../../sync/feed.ts"
import { digestOf, documentOf } from "../../sync/files.ts"
import { loadSnapshot, type SnapshotFile } from "./load-snapshot.ts"

type Job = (run: SyncRun) => Effect.Effect<void, SyncError>

export interface SnapshotPlan {
  /** By the name of the source. */
  readonly jobs: ReadonlyMap<string, Job>
  /** The folder's files that are no part of the export. */
  readonly others: ReadonlyArray<string>
  /** The chosen datasets that the export does not have. */
  readonly absent: ReadonlyArray<Dataset>
}

const refused = (reason: string): FeedFailed => new FeedFailed({ detail: `${reason}. Nothing was loaded.` })

/** As `kev.ndjson.gz`, `kev-premium-000003.ndjson.gz`, or `kev.ndjson` from a client that unpacks. */
const isSnapshotOf = (dataset: Dataset, file: string): boolean =>
  new RegExp(`^${dataset}(?:[- (][^/]*)?\\.(?:ndjson|jsonl)(?:[^/]*\\.gz)?$`, "i").test(file)

const major = (version: string): string | undefined => version.split(".")[0]

const isDated = ({ source_freshness }: ManifestEntry): boolean =>
  Object.values(source_freshness)
    .flatMap(({ synced_at, data_date }) => [synced_at, data_date])
    .every((time) => time === null || instantOf(time) === time)

const readManifest = Effect.fnUntraced(function* (file: string) {
  const { schema_version } = yield* documentOf(file, Schema.Struct({ schema_version: Schema.String }))
  if (major(schema_version) !== major(schemaVersion)) {
    return yield* refused(
      `The export has schema ${schema_version.slice(0, 20)}, and this Glacis reads ${schemaVersion}`,
    )
  }
  const manifest = yield* documentOf(file, Manifest)
  const sign = yield* ManifestSigner
  if (sign !== undefined && manifest.signature !== sign(signedText(manifest.datasets))) {
    return yield* refused("manifest.json was not signed with this GLACIS_EXPORT_SECRET, or was changed since")
  }
  if (!manifest.datasets.every(isDated)) return yield* refused("manifest.json has a time that cannot be read")
  return manifest
})

/** A file is known by its digest, packed or not, since clients unpack it without renaming it. */
const findFile = Effect.fnUntraced(function* (
  directory: string,
  names: ReadonlyArray<string>,
  { sha256, sha256_uncompressed: digest, snapshot_id, watermark }: NonNullable<ManifestEntry["snapshot"]>,
): Effect.fn.Return<SnapshotFile & { readonly name: string }, FeedFailed> {
  for (const name of names) {
    const path = join(directory, name)
    const found = yield* digestOf(path, { isGzipped: false })
    if (found === sha256 || found === digest) return { name, path, isGzipped: found === sha256, digest, watermark }
  }
  return yield* refused(
    names.length === 0
      ? `The snapshot ${snapshot_id} is in manifest.json, but not in the folder`
      : `${names.join(", ")} does not match the digest in manifest.json: it is cut short, changed, or of another build`,
  )
})

/** Checks all that the chosen sources need from a folder of export snapshots, before any of it is loaded. */
export const planSnapshots = Effect.fnUntraced(function* (
  directory: string,
  files: ReadonlyArray<string>,
  chosen: ReadonlyArray<string>,
): Effect.fn.Return<SnapshotPlan, FeedFailed, FeedServices> {
  const jobs = new Map<string, Job>()
  const absent: Array<Dataset> = []
  const namesOf = (dataset: Dataset): ReadonlyArray<string> => files.filter((file) => isSnapshotOf(dataset, file))
  if (Dataset.literals.flatMap(namesOf).length === 0) return { jobs, others: files, absent }
  const manifestName = files.find((file) => file.toLowerCase() === "manifest.json")
  if (manifestName === undefined) return yield* refused(`${directory} holds snapshots, but not their manifest.json`)
  const manifest = yield* readManifest(join(directory, manifestName))
  const taken = new Set([manifestName])

  const services = yield* Effect.context<FeedServices>()
  for (const dataset of Dataset.literals) {
    const wanted = datasets[dataset].sources.filter((source) => chosen.includes(source))
    if (wanted.length === 0) continue
    const entry = manifest.datasets.find((candidate) => candidate.dataset === dataset)
    if (entry === undefined) return yield* refused(`manifest.json does not list ${dataset}`)
    if (entry.snapshot === undefined) {
      absent.push(dataset)
      continue
    }
    const file = yield* findFile(directory, namesOf(dataset), entry.snapshot)
    taken.add(file.name)
    for (const source of wanted) {
      const freshness = entry.source_freshness[source]
      if (freshness === undefined || (freshness.synced_at === null && freshness.records === 0)) continue
      jobs.set(source, (run) => Effect.provideContext(loadSnapshot(run, file, source, freshness), services))
    }
  }
  return { jobs, others: files.filter((file) => !taken.has(file)), absent }
})

import { Clock, Effect, Schema } from "effect"
import { signalTaxonomyVersion } from "../../intel/malware/signals.ts"
import { WeaknessStore } from "../../intel/weakness/weakness-store.ts"
import { BundleTier } from "../../kernel/access/bundle.ts"
import type { Caller } from "../../kernel/access/caller.ts"
import { startOfDay } from "../../kernel/metering/usage.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { Instant, toInstant } from "../../kernel/text.ts"
import type { Coverage } from "../../sync/coverage.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { ConfidenceClass } from "./classes.ts"
import { Deterministic } from "./deterministic.ts"
import { type Description, EntityName } from "./entity.ts"
import { Expanded } from "./expanded.ts"

const Strings = Schema.Array(Schema.String)

export const Advisory = OpenStruct({
  analyst: OpenStruct({ verdict: Schema.String, confidence_class: ConfidenceClass, reasoning: Schema.String }),
  judge: OpenStruct({ verdict: Schema.String, reasoning: Schema.String }),
  reproducible: Schema.Literal(false),
})

export const vocabularyVersionFields = { signal_taxonomy: Schema.String, mitre_attack: Schema.NullOr(Schema.String) }

const ByBlock = <Value extends Schema.Top>(value: Value) => Schema.Record(Schema.String, value)

const Provenance = Schema.Struct({
  ...open({
    sources: Strings,
    evaluated_at: Instant,
    vocabularies: OpenStruct(vocabularyVersionFields),
    redaction_profile: Schema.String,
  }),
  ...visibleFrom("anonymous", {
    block_sources: ByBlock(Strings),
    block_freshness: ByBlock(Schema.NullOr(Instant)),
    block_errors: ByBlock(Schema.String),
    block_notes: ByBlock(Schema.String),
  }),
  ...visibleFrom("pro", {
    intel_license: OpenStruct({ product: Schema.Literal("global_intel"), tier: BundleTier, source: Schema.String }),
  }),
})

export const Envelope = Schema.Struct({
  ...open({
    schema_version: Schema.Literals(["1.0.0", "1.1.0"]),
    entity: EntityName,
    id: Schema.String,
    deterministic: Deterministic,
    advisory: Schema.NullOr(Advisory),
    provenance: Provenance,
  }),
  ...visibleFrom("anonymous", { expanded: Expanded }),
}).annotate({ identifier: "IntelEnvelope" })
export type Envelope = typeof Envelope.Type

export const vocabularyVersions = Effect.gen(function* () {
  const weaknessStore = yield* WeaknessStore
  const matrices = yield* weaknessStore.read("attack")
  const matrix = Object.entries(matrices ?? {}).find(([domain]) => domain.startsWith("enterprise"))?.[1]
  return { signal_taxonomy: signalTaxonomyVersion, mitre_attack: matrix?.version ?? null }
})

/** Of the feeds that could have contributed, those that are loaded, each with the time of its last sync. */
export const loadedOf = ({ syncedAt }: Coverage, feeds: ReadonlyArray<string>): ReadonlyMap<string, number> =>
  new Map(
    feeds.flatMap((feed) => {
      const at = syncedAt.get(feed)
      return at === undefined ? [] : [[feed, at]]
    }),
  )

/** Gives the function that wraps descriptions. It dates them by their data, so that equal calls get equal bytes. */
export const enveloper = Effect.fnUntraced(function* (entity: EntityName, { audience }: Caller) {
  const coverageLookup = yield* CoverageLookup
  const coverage = yield* coverageLookup.coverage
  const vocabularies = yield* vocabularyVersions
  const today = startOfDay(yield* Clock.currentTimeMillis)
  return ({ id, deterministic, feeds, findings = new Map() }: Description): Envelope => {
    const dated = new Map([...loadedOf(coverage, feeds), ...findings])
    return {
      schema_version: "1.0.0",
      entity,
      id,
      deterministic,
      advisory: null,
      provenance: {
        sources: [...dated.keys(), ...(coverage.sample ? ["sample"] : [])].sort(),
        evaluated_at: toInstant(dated.size === 0 ? today : Math.max(...dated.values())),
        vocabularies,
        redaction_profile: audience === "internal" ? "internal-plane token" : audience,
      },
    }
  }
})

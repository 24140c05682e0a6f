import { Schema } from "effect"
import { ExploitationTier } from "../../intel/exploitation/exploitation.ts"
import { MalwareVerdict } from "../../intel/malware/malware-facts.ts"
import type { Audience } from "../../kernel/shaping/tier.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import { Severity } from "../../packages/advisories/severity.ts"
import { ConfidenceClass, SeverityClass } from "./classes.ts"

const Words = Schema.NullOr(Schema.String)
const Strings = Schema.Array(Schema.String)
const Figure = Schema.NullOr(Schema.Finite)
const Count = Schema.NullOr(Schema.Int)

const everyone: Audience = "anonymous"

const Identity = Schema.Struct({
  ...visibleFrom(everyone, {
    cve_id: Schema.String,
    cwe_id: Schema.String,
    purl: Schema.String,
    ecosystem: Schema.String,
    name: Words,
    version: Schema.String,
    description: Words,
    published: Schema.NullOr(Instant),
    modified: Schema.NullOr(Instant),
    status: Words,
    scan_id: Words,
    /** The feed records that call the release malware. */
    report_ids: Strings,
    observed_at: Schema.NullOr(Instant),
  }),
  ...visibleFrom("registered", { vendor: Schema.String, product: Schema.String, cpe_uri: Schema.String }),
})

/** Where an entity has many CVEs, each figure is their highest. */
const Scoring = Schema.Struct(
  visibleFrom(everyone, {
    cvss: Figure,
    cvss_vector: Words,
    cvss_version: Words,
    epss: Figure,
    epss_percentile: Figure,
    ps_hp_score: Figure,
    ps_hp_tier: Count,
    confidence_class: ConfidenceClass,
  }),
)

const Classification = Schema.Struct({
  ...visibleFrom(everyone, {
    severity: Schema.NullOr(Severity),
    severity_class: SeverityClass,
    cwe_ids: Strings,
    abstraction: Words,
    owasp_category: Words,
    cwe_top25_rank: Count,
    /** Null means that there is no verdict, which is not the same as CLEAN. */
    verdict: Schema.NullOr(MalwareVerdict),
    verdict_source: Schema.Literals(["admin", "feed", "scan"]),
    any_version_compromised: Schema.Boolean,
    vulnerability_count: Schema.Int,
    critical_count: Schema.Int,
    version_match_undetermined: Schema.Boolean,
    /** Of the CVEs that are counted, those that cannot be compared with a CPE name's version. */
    undetermined_count: Schema.Int,
  }),
  ...visibleFrom("pro", { threat_class: Schema.String, impact: Schema.String }),
})

/** Null while the source that would tell is not loaded. */
const Exploitation = Schema.Struct({
  ...visibleFrom(everyone, { kev_listed: Schema.NullOr(Schema.Boolean), kev_added_at: Words }),
  ...visibleFrom("pro", { exploitation_tier: Schema.NullOr(ExploitationTier) }),
  ...visibleFrom("enterprise", { kev_count: Count }),
})

const Mapping = Schema.Struct(
  visibleFrom("registered", {
    products: Schema.Array(OpenStruct({ vendor: Schema.String, product: Schema.String })),
    product_count: Schema.Int,
    cpe_uris: Strings,
    latest_cve_ids: Strings,
  }),
)

const Remediation = Schema.Struct(visibleFrom("registered", { safe_upgrade_version: Schema.String }))

export const ChainView = OpenStruct({
  name: Schema.String,
  confidence_class: ConfidenceClass,
  malware_signal_ids: Strings,
})

export const serviceFields = {
  /** The tactics are null while ATT&CK is not loaded. */
  ...visibleFrom("pro", { ps_oss_band: ConfidenceClass, tactics: Schema.NullOr(Strings) }),
  ...visibleFrom("enterprise", { mitre_technique_ids: Strings }),
}

/** What Glacis itself makes of the entity. */
const Service = Schema.Struct({
  ...serviceFields,
  ...visibleFrom("pro", {
    signal_categories: Strings,
    ps_phs_score: Figure,
    ps_pvs_score: Figure,
    absent_inputs: Strings,
  }),
  ...visibleFrom("enterprise", { signal_ids: Strings, chains: Schema.Array(ChainView) }),
})

export const Iocs = Schema.Struct({
  ...visibleFrom("pro", { types: Strings, counts: Schema.Record(Schema.String, Schema.Int) }),
  ...visibleFrom("internal", { values: Schema.Array(OpenStruct({ type: Schema.String, value: Schema.String })) }),
})

/** One shape for all entities, each of which fills what applies to it. A tier too low for a container finds it empty. */
export const Deterministic = Schema.Struct({
  ...open({ identity: Identity, scoring: Scoring, classification: Classification, exploitation: Exploitation }),
  ...visibleFrom(everyone, { mapping: Mapping, remediation: Remediation, service: Service, iocs: Iocs }),
}).annotate({ identifier: "IntelFacts" })
export type Deterministic = typeof Deterministic.Type

import { Schema } from "effect"
import { EvidenceRow } from "../intel/exploitation/evidence-rows.ts"
import { ExploitationTier, PredictedExploitation } from "../intel/exploitation/exploitation.ts"
import { extended, OpenStruct, open, visibleFrom } from "../kernel/shaping/visibility.ts"
import { Instant } from "../kernel/text.ts"
import { Severity } from "../packages/advisories/severity.ts"
import { Ecosystem } from "../packages/ecosystem.ts"
import { MalwareSummary } from "../policy/facts/malware-view.ts"
import { recommendationFields } from "../policy/recommend.ts"

export const ruleVersion = "cra-v1"

export const maxPurlsPerRequest = 500
export const maxEvidencePurlLength = 512
export const maxVulnerabilities = 1000

/** 500 real components that all have vulnerabilities come to about 1,300. */
export const maxEntriesPerReply = 50_000

const Strings = Schema.Array(Schema.String)

export const VulnerabilityEvidence = Schema.Struct({
  ...open({
    cve_id: Schema.String,
    cvss: Schema.NullOr(Schema.Finite),
    epss: Schema.NullOr(Schema.Finite),
    fixed_version: Schema.NullOr(Schema.String),
    affected_versions: Strings,
    rule_version: Schema.String,
    cra_version_match_undetermined: Schema.Boolean,
  }),
  ...visibleFrom("registered", {
    cra_actively_exploited: Schema.Boolean,
    first_verified_exploited: Schema.NullOr(Schema.String),
    ransomware: Schema.Boolean,
  }),
  ...visibleFrom("pro", {
    /** Null instead of NONE while KEV is not loaded. */
    exploitation_tier: Schema.NullOr(ExploitationTier),
    predicted_exploitation: PredictedExploitation,
    cra_potentially_exploited: Schema.Boolean,
    cra_inputs: Strings,
    exploitation_evidence_rows: Schema.Array(EvidenceRow),
  }),
  ...extended({
    advisory_ids: Strings,
    summary: Schema.String,
    severity: Schema.NullOr(Severity),
    reports_malware: Schema.Boolean,
  }),
}).annotate({ identifier: "VulnerabilityEvidence" })
export type VulnerabilityEvidence = typeof VulnerabilityEvidence.Type

export const LibraryComponent = Schema.Struct({
  ...open({
    /** As it was submitted. */
    purl: Schema.String,
    ecosystem: Ecosystem,
    name: Schema.String,
    version: Schema.String,
    component_resolved: Schema.Boolean,
  }),
  ...visibleFrom("registered", {
    safe_upgrade_version: Schema.String,
    cra_safe_upgrade_reference: Schema.NullOr(Schema.String),
  }),
  ...visibleFrom("registered", recommendationFields, "enable_extended_fields"),
  ...open({
    cra_safe_upgrade_corroboration: Schema.Literals(["corroborated", "exceeds_known_latest", "no_reference_version"]),
    cra_safe_upgrade_reference_state: Schema.Literals([
      "registry_latest_stable",
      "not_above_submitted",
      "no_registry_reference",
      "not_applicable",
    ]),
    cra_safe_upgrade_reference_as_of: Schema.NullOr(Instant),
    cra_vulnerability_total: Schema.Int,
    cra_vulnerabilities_truncated: Schema.Boolean,
    vulnerabilities: Schema.Array(VulnerabilityEvidence),
  }),
  ...visibleFrom("anonymous", { malware: MalwareSummary }, "enable_global_intel_license"),
}).annotate({ identifier: "LibraryComponent" })
export type LibraryComponent = typeof LibraryComponent.Type

export const Unresolved = OpenStruct({
  purl: Schema.String,
  reason: Schema.Literals(["malformed_purl", "library_intel_record_not_found", "resolution_error"]),
}).annotate({ identifier: "UnresolvedPurl" })
export type Unresolved = typeof Unresolved.Type

/** CRA evidence for a list of components. Each purl is either among `components` or `unresolved`. */
export const LibraryEvidence = Schema.Struct({
  ...open({
    rule_version: Schema.String,
    as_of: OpenStruct({
      kev: Schema.NullOr(Instant),
      shadowserver: Schema.NullOr(Instant),
      library_intel: Schema.NullOr(Instant),
    }),
    components: Schema.Array(LibraryComponent),
    unresolved: Schema.Array(Unresolved),
  }),
  ...extended({ sample_data: Schema.Boolean }),
}).annotate({ identifier: "LibraryEvidence" })
export type LibraryEvidence = typeof LibraryEvidence.Type

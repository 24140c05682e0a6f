import { Schema } from "effect"
import { ExploitationTier } from "../../intel/exploitation/exploitation.ts"
import { MalwareVerdict } from "../../intel/malware/malware-facts.ts"
import { extended, OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { Severity } from "../../packages/advisories/severity.ts"
import { LicenseCategory } from "../../packages/registry/license-category.ts"
import { ChainView, Iocs, serviceFields } from "./deterministic.ts"

const Words = Schema.NullOr(Schema.String)
const Strings = Schema.Array(Schema.String)
const Count = Schema.NullOr(Schema.Int)

const Vulnerability = Schema.Struct({
  ...open({
    cve_id: Schema.String,
    severity: Schema.NullOr(Severity),
    summary: Schema.String,
    fixed_version: Words,
    exploitation: Schema.Struct({
      ...open({ kev_listed: Schema.NullOr(Schema.Boolean), epss: Schema.NullOr(Schema.Finite) }),
      ...visibleFrom("enterprise", { poc_count: Count }),
    }),
  }),
  ...visibleFrom("registered", { osv_id: Schema.String, affected_versions: Strings }),
  ...extended({ version_match_undetermined: Schema.Boolean }),
})

const Vulnerabilities = OpenStruct({
  items: Schema.Array(Vulnerability),
  total: Schema.Int,
  returned: Schema.Int,
  truncated: Schema.Boolean,
})

const Malware = Schema.Struct({
  ...open({ verdict: MalwareVerdict }),
  ...visibleFrom("pro", {
    malware_signals: Schema.Array(OpenStruct({ malware_signal_id: Schema.String, category: Schema.String })),
    service: Schema.Struct(serviceFields),
    iocs: Iocs,
    rollup: OpenStruct({
      any_version_compromised: Schema.Boolean,
      compromised_versions: Strings,
      safe_versions: Strings,
      worst_verdict: MalwareVerdict,
    }),
  }),
  ...visibleFrom("enterprise", { chains: Schema.Array(ChainView), phx_neural_score: Schema.Null }),
})

export const SpeedPressure = Schema.Literals(["CRITICAL", "HIGH", "MODERATE", "LOW"])

const Exploitation = Schema.Struct({
  ...visibleFrom("pro", {
    exploitation_tier: ExploitationTier,
    flags: OpenStruct({
      kev_listed: Schema.Boolean,
      seen_by_honeypot: Schema.Boolean,
      ransomware: Schema.Boolean,
      weaponized: Schema.Boolean,
      public_exploit: Schema.Boolean,
      potentially_exploited: Schema.Boolean,
    }),
    /** How many CVEs there are, and how many raise each flag. */
    block_counts: Schema.Record(Schema.String, Schema.Int),
  }),
  ...visibleFrom("enterprise", {
    tte: OpenStruct({
      tte_hours: Count,
      speed_pressure: Schema.NullOr(SpeedPressure),
      ecosystem_cohort: Schema.String,
    }),
  }),
})

export const DecayPhase = Schema.Literals(["acute", "recent", "fading", "historical"])

const Campaign = Schema.Struct({
  ...open({
    /** Null when some releases are malware, and this version cannot be compared with them. */
    compromised: Schema.NullOr(Schema.Boolean),
    campaigns: Schema.Array(
      OpenStruct({ name: Schema.String, date: Schema.String, severity: Severity, tags: Strings }),
    ),
  }),
  ...visibleFrom("enterprise", {
    campaign_threat_actor: Words,
    repeat_offender: Schema.Boolean,
    repeat_offender_reason: Words,
    incident_count_365d: Schema.Int,
    days_since_last_incident: Count,
    decay_phase: Schema.NullOr(DecayPhase),
  }),
})

const Licensing = OpenStruct({
  spdx_id: Words,
  category: LicenseCategory,
  license_risk_score: Schema.Int,
  license_policy: Schema.Literals(["allow", "review", "restrict"]),
})

export const Expanded = Schema.Struct({
  ...visibleFrom("anonymous", { vulnerabilities: Vulnerabilities, malware: Malware, exploitation: Exploitation }),
  ...visibleFrom("pro", { campaign: Campaign }),
  ...visibleFrom("registered", { licensing: Licensing }),
}).annotate({ identifier: "IntelExpansion" })
export type Expanded = typeof Expanded.Type

export const BlockName = Schema.Literals(["vulnerabilities", "malware", "exploitation", "campaign", "licensing"])
export type BlockName = typeof BlockName.Type

export type Blocks = Required<Expanded>

import { Schema, type Types } from "effect"
import { extended, OpenStruct, open } from "../kernel/shaping/visibility.ts"
import type { Finding } from "../packages/advisories/finding.ts"
import { publicSummaryOf } from "../packages/advisories/finding-text.ts"
import { Severity } from "../packages/advisories/severity.ts"
import { Action } from "./action.ts"
import type { Decision } from "./decide.ts"
import type { Examined } from "./facts/gather-facts.ts"
import { Gap } from "./gaps/gaps.ts"
import { type Recommendation, recommendationFields } from "./recommend.ts"
import { Rule } from "./rules/rule.ts"
import { TrustContext, toTrustContext } from "./trust-context.ts"

const Strings = Schema.Array(Schema.String)

export const FindingView = OpenStruct({
  id: Schema.String,
  aliases: Strings,
  summary: Schema.String,
  severity: Schema.NullOr(Severity),
  cvss: Schema.NullOr(Schema.Finite),
  epss: Schema.NullOr(Schema.Finite),
  actively_exploited: Schema.Boolean,
  malware: Schema.Boolean,
  fixed_version: Schema.NullOr(Schema.String),
  undetermined: Schema.Boolean,
  evidence: Schema.Array(OpenStruct({ advisory: Schema.String, match: Schema.String })),
})
export type FindingView = typeof FindingView.Type

const MatchingRules = Schema.Array(OpenStruct({ rule_id: Schema.String, name: Schema.String, priority: Schema.Int }))

const DecidedBy = OpenStruct({
  kind: Schema.Literals(["floor", "allowlist", "rule", "default"]),
  id: Schema.optionalKey(Schema.String),
  reason: Schema.String,
})

export const EvaluationResult = Schema.Struct({
  ...open({
    package: Schema.String,
    version: Schema.String,
    ecosystem: Schema.String,
    action: Action,
    matching_rules: MatchingRules,
    mpi: OpenStruct({
      signals: Strings,
      confidence: Schema.Finite,
      threat_type: Schema.String,
      mitre_techniques: Strings,
      /** Counts by type. The values never leave the internal plane. */
      iocs: Schema.Record(Schema.String, Schema.Int),
    }),
    ps_oss_score: Schema.NullOr(Schema.Int),
    package_age_hours: Schema.NullOr(Schema.Finite),
    trust_context: TrustContext,
    notifications: Strings,
  }),
  ...extended({
    decided_by: DecidedBy,
    gaps: Schema.Array(Gap),
    /**
     * Present when the action is due only to missing data. It holds the weaker verdict that the known facts alone give.
     */
    on_known_facts: OpenStruct({ action: Action, decided_by: DecidedBy, matching_rules: MatchingRules }),
    findings: Schema.Array(FindingView),
    safe_upgrade_version: Schema.String,
    ...recommendationFields,
    unknown_conditions: Schema.Array(
      OpenStruct({ rule_id: Schema.String, conditions: Strings, on_unknown: Rule.fields.on_unknown }),
    ),
    unchecked: Schema.String,
  }),
}).annotate({ identifier: "EvaluationResult" })
export type EvaluationResult = typeof EvaluationResult.Type

export const toFindingView = (finding: Finding): FindingView => ({
  id: finding.id,
  aliases: finding.aliases,
  summary: publicSummaryOf(finding),
  severity: finding.severity,
  cvss: finding.cvss,
  epss: finding.epss,
  actively_exploited: finding.exploited,
  malware: finding.malware,
  fixed_version: finding.fixedVersion,
  undetermined: finding.undetermined,
  evidence: finding.evidence,
})

export const toEvaluationResult = (
  examined: Examined,
  decision: Decision,
  advice: Recommendation,
): EvaluationResult => {
  const { request, facts, safeUpgrade, registry } = examined
  const { matchingRules, onKnownFacts: known } = decision
  const result: Types.Mutable<EvaluationResult> = {
    package: request.name,
    version: request.version,
    ecosystem: request.ecosystem,
    action: decision.action,
    matching_rules: matchingRules,
    mpi: {
      signals: facts.malware?.signals ?? [],
      confidence: facts.malware?.confidence ?? 0,
      threat_type: facts.malware?.threatType ?? "",
      mitre_techniques: facts.malware?.techniques ?? [],
      iocs: facts.malware?.iocs ?? {},
    },
    ps_oss_score: facts.psOssScore ?? null,
    package_age_hours: typeof facts.ageHours === "number" ? Math.floor(facts.ageHours * 100) / 100 : null,
    trust_context: toTrustContext(registry, facts),
    notifications: matchingRules.length === 0 ? [] : [...new Set(matchingRules.flatMap((rule) => rule.notifications))],
    decided_by: decision.decidedBy,
    gaps: decision.gaps,
    findings: facts.findings.map(toFindingView),
    safe_upgrade_version: safeUpgrade,
    recommended_version: advice.recommended_version,
    recommended_version_leaves: advice.recommended_version_leaves,
    unknown_conditions: decision.undecidable.map(({ rule, conditions }) => ({
      rule_id: rule.rule_id,
      conditions,
      on_unknown: matchingRules.includes(rule) ? "match" : "skip",
    })),
  }
  if (facts.unchecked !== null) result.unchecked = facts.unchecked
  if (known !== undefined) {
    const matching_rules = known.matchingRules.map(({ rule_id, name, priority }) => ({ rule_id, name, priority }))
    result.on_known_facts = { action: known.action, decided_by: known.decidedBy, matching_rules }
  }
  return result
}

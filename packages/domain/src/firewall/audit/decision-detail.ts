import type { Decision } from "../../policy/decide.ts"
import type { PackageFacts } from "../../policy/facts/facts.ts"
import type { Conditions } from "../../policy/rules/rule.ts"
import type { AuditDetail, ReasonCategory } from "./audit-log.ts"

/** Gravest first. */
const categories: ReadonlyArray<readonly [ReasonCategory, ReadonlyArray<keyof Conditions>]> = [
  [
    "Malware indicators",
    ["malware_verdicts", "min_confidence", "signals", "threat_types", "mitre_techniques", "compromised_within_days"],
  ],
  ["Vulnerability", ["min_cvss", "min_epss", "actively_exploited", "fix_available"]],
  ["Package reputation", ["max_age_hours", "max_ps_oss_score", "typosquat", "has_install_script"]],
]

/** The category follows the conditions of the deciding rule or, when an entry decided, those of all matching rules. */
const categoryOf = ({ decidedBy, matchingRules }: Decision): ReasonCategory => {
  const rules = matchingRules.filter(({ rule_id }) => decidedBy.kind !== "rule" || rule_id === decidedBy.id)
  const looksAt = (name: keyof Conditions): boolean => rules.some(({ conditions }) => conditions[name] !== undefined)
  return categories.find(([, names]) => names.some(looksAt))?.[0] ?? "Policy rule"
}

export const decisionDetail = ({ malware, psOssScore }: PackageFacts, decision: Decision): AuditDetail => ({
  reason_category: categoryOf(decision),
  decided_by: decision.decidedBy,
  matching_rules: decision.matchingRules.map(({ rule_id, name, priority }) => ({ rule_id, name, priority })),
  ...(malware && { mpi_signals: malware.signals ?? [], mpi_confidence: malware.confidence }),
  ...(psOssScore !== undefined && { ps_oss_score: psOssScore }),
})

import type { Rule } from "./rule.ts"

const starters: ReadonlyArray<Pick<Rule, "name" | "action" | "conditions"> & Partial<Pick<Rule, "on_unknown">>> = [
  { name: "Block malware", action: "block", conditions: { malware_verdicts: ["MALICIOUS"] } },
  { name: "Hold suspected malware", action: "require_approval", conditions: { malware_verdicts: ["SUSPECT"] } },
  { name: "Hold actively exploited", action: "require_approval", conditions: { actively_exploited: true } },
  {
    name: "Hold releases under 48 hours old",
    action: "require_approval",
    conditions: { max_age_hours: 48 },
    on_unknown: "match",
  },
  { name: "Warn at CVSS 7 or above", action: "warn", conditions: { min_cvss: 7 }, on_unknown: "match" },
  { name: "Warn on typosquats", action: "warn", conditions: { typosquat: true } },
  { name: "Warn when unchecked", action: "warn", conditions: { unchecked: true } },
]

/** A package that matches no rule is allowed, so every new tenant starts with these rules. */
export const starterRules: ReadonlyArray<Omit<Rule, "rule_id">> = starters.map((rule, index) => ({
  ...rule,
  priority: (index + 1) * 10,
  enabled: true,
  on_unknown: rule.on_unknown ?? "skip",
  notifications: [],
}))

import { Schema, Struct } from "effect"
import { MalwareVerdict } from "../../intel/malware/malware-facts.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText } from "../../kernel/text.ts"
import { LicenseCategory } from "../../packages/registry/license-category.ts"
import { Action } from "../action.ts"

const between = (minimum: number, maximum: number) => Schema.Finite.check(Schema.isBetween({ minimum, maximum }))

const listOf = <Item extends Schema.Top>(item: Item) => Schema.Array(item).check(Schema.isBetweenLength(1, 200))

const Words = listOf(FilledText(256))

/** All that are given must hold. */
export const Conditions = OpenStruct(
  Struct.map(
    {
      ecosystems: Words,
      name_patterns: Words,
      except_name_patterns: Words,
      malware_verdicts: listOf(MalwareVerdict),
      min_confidence: between(0, 100),
      signals: Words,
      threat_types: Words,
      mitre_techniques: Words,
      compromised_within_days: between(0, 36_500),
      min_cvss: between(0, 10),
      min_epss: between(0, 1),
      actively_exploited: Schema.Boolean,
      fix_available: Schema.Boolean,
      max_age_hours: between(0, 876_000),
      max_ps_oss_score: between(0, 100),
      license_categories: listOf(LicenseCategory),
      has_install_script: Schema.Boolean,
      typosquat: Schema.Boolean,
      unchecked: Schema.Boolean,
      dev: Schema.Boolean,
      direct: Schema.Boolean,
    },
    Schema.optionalKey,
  ),
)
export type Conditions = typeof Conditions.Type

/** A firewall rule: its action applies to a release that meets all its conditions. */
export const Rule = OpenStruct({
  rule_id: Schema.String,
  name: Schema.String,
  action: Action,
  /** Orders `matching_rules`, lowest first. It has no say in which action wins. */
  priority: Schema.Int,
  enabled: Schema.Boolean,
  conditions: Conditions,
  /** What a condition does when its fact is unknown. */
  on_unknown: Schema.Literals(["skip", "match"]),
  notifications: Schema.Array(Schema.String),
}).annotate({ identifier: "Rule" })
export type Rule = typeof Rule.Type

export type RuleDraft = Omit<Rule, "rule_id">

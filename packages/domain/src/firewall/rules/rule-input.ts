import { Effect, Schema } from "effect"
import type { Policy } from "../../kernel/access/policy.ts"
import { intBetween } from "../../kernel/paging.ts"
import { FilledText } from "../../kernel/text.ts"
import { TargetLines } from "../../notifications/resolve-targets.ts"
import { misnamedEcosystem } from "../../packages/misnamed-ecosystem.ts"
import { Action } from "../../policy/action.ts"
import { Conditions, Rule } from "../../policy/rules/rule.ts"
import { slowPatternIn } from "./pattern-limits.ts"

export const ruleReaders: Policy = {
  flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  accepts: ["firewall", "session"],
}

export const ruleWriters: Policy = { ...ruleReaders, accepts: ["session"], minRole: "tenant_admin" }

export const maxRules = 1000

/** Dropping a misspelt condition would make the rule match more, or other, packages than its author meant. */
const KnownConditions = Schema.StructWithRest(Conditions, [Schema.Record(Schema.String, Schema.Unknown)]).check(
  Schema.makeFilter((conditions: object) => {
    const unknown = Object.keys(conditions).find((name) => !Object.hasOwn(Conditions.fields, name))
    return unknown === undefined || { path: [unknown.slice(0, 64)], issue: "Unknown condition" }
  }),
  Schema.makeFilter(({ ecosystems = [] }: typeof Conditions.Type) => {
    const [issue] = ecosystems.flatMap((name) => misnamedEcosystem(name) ?? [])
    return issue === undefined || { path: ["ecosystems"], issue }
  }),
  Schema.makeFilter((conditions: Conditions) => slowPatternIn(conditions) ?? true),
)

export const ruleFields = {
  name: FilledText(200),
  action: Action,
  conditions: KnownConditions,
  priority: intBetween(-1_000_000, 1_000_000),
  enabled: Schema.Boolean,
  on_unknown: Rule.fields.on_unknown,
  notifications: TargetLines,
}

export const RuleInput = Schema.Struct({
  ...ruleFields,
  priority: ruleFields.priority.pipe(Schema.withDecodingDefaultKey(Effect.succeed(100))),
  enabled: ruleFields.enabled.pipe(Schema.withDecodingDefaultKey(Effect.succeed(true))),
  on_unknown: ruleFields.on_unknown.pipe(Schema.withDecodingDefaultKey(Effect.succeed("skip" as const))),
  notifications: ruleFields.notifications.pipe(Schema.withDecodingDefaultKey(Effect.succeed([]))),
})

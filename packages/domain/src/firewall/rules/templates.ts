import { Effect, Schema, Struct } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { PageOf } from "../../kernel/paging.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Rule, type RuleDraft } from "../../policy/rules/rule.ts"
import { starterRules } from "../../policy/rules/starter-rules.ts"
import { ruleReaders } from "./rule-input.ts"

const stricter: ReadonlyArray<Pick<Rule, "name" | "action" | "conditions">> = [
  { name: "Block critical flaws that have a fix", action: "block", conditions: { min_cvss: 9, fix_available: true } },
  { name: "Block critical flaws in production", action: "block", conditions: { min_cvss: 9, dev: false } },
  { name: "Hold likely exploits", action: "require_approval", conditions: { min_epss: 0.5 } },
  { name: "Hold packages compromised lately", action: "require_approval", conditions: { compromised_within_days: 30 } },
  {
    name: "Hold new releases with install scripts",
    action: "require_approval",
    conditions: { has_install_script: true, max_age_hours: 168 },
  },
  { name: "Audit install scripts", action: "audit", conditions: { has_install_script: true } },
]

const toTemplate = (starter: boolean) => (rule: RuleDraft) => ({
  template: rule.name.toLowerCase().replaceAll(" ", "-"),
  starter,
  ...rule,
})

const templates = [
  ...starterRules.map(toTemplate(true)),
  ...stricter
    .map((rule): RuleDraft => ({ ...rule, priority: 100, enabled: true, on_unknown: "skip", notifications: [] }))
    .map(toTemplate(false)),
]

export const listRuleTemplates = useCase({
  name: "listRuleTemplates",
  summary: "List the starter rules and some stricter ones. Each can be posted as it is.",
  policy: ruleReaders,
  input: Schema.Struct({}),
  output: PageOf(
    Schema.Struct({
      ...open({ template: Schema.String, starter: Schema.Boolean }),
      ...Struct.omit(Rule.fields, ["rule_id"]),
    }),
  ),
  run: () => Effect.succeed({ items: templates, total: templates.length }),
})

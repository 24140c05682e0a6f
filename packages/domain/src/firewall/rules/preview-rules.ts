import { Effect, Schema } from "effect"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Action } from "../../policy/action.ts"
import { compilePolicy, decide } from "../../policy/decide.ts"
import { EvaluationResult, toEvaluationResult } from "../../policy/evaluation-result.ts"
import { cascadeOf, judge } from "../../policy/judge.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
import { maxPackagesPerEvaluation, PackageInput } from "../evaluate.ts"
import { checkPatternBudget } from "./pattern-limits.ts"
import { maxRules, RuleInput, ruleWriters } from "./rule-input.ts"

export const previewRules = useCase({
  name: "previewRules",
  summary: "Judge packages under draft rules in place of the stored ones, with the caller's allowlist. Stores nothing.",
  policy: ruleWriters,
  input: Schema.Struct({
    rules: Schema.Array(RuleInput).check(Schema.isMaxLength(maxRules)),
    packages: Schema.Array(PackageInput).check(Schema.isBetweenLength(1, maxPackagesPerEvaluation)),
    ...tenantField,
  }),
  output: OpenStruct({
    results: Schema.Array(Schema.Struct({ ...EvaluationResult.fields, ...open({ current_action: Action }) })),
    changed: Schema.Int,
  }),
  run: Effect.fnUntraced(function* ({ rules, packages, org_id }, { caller }) {
    const policyLookup = yield* PolicyLookup
    const member = yield* actingIn(caller, org_id)
    yield* checkPatternBudget([], rules)
    const stored = yield* policyLookup.policy(member.orgId)
    const numbered = rules.map((rule, index) => ({ ...rule, rule_id: `draft-${index}` }))
    const { judged, at, recommend } = yield* judge({ member }, packages, {
      ...compilePolicy(numbered, []),
      entries: stored.entries,
    })
    const results = judged.map((item) => ({
      ...toEvaluationResult(item, item.decision, recommend(item)),
      current_action: decide(stored, cascadeOf({ member }), item.facts, at).action,
    }))
    return { results, changed: results.filter(({ action, current_action }) => action !== current_action).length }
  }),
})

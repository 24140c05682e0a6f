import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Rule, RuleDraft } from "./rules/rule.ts"

export class PolicyStore extends Context.Service<
  PolicyStore,
  {
    /** Newest first, disabled ones too. */
    rules(orgId: string): Effect.Effect<ReadonlyArray<Rule>, Unavailable>
    tenantOfRule(ruleId: string): Effect.Effect<string | undefined, Unavailable>
    /** Gives nothing when the tenant has `cap` rules already. */
    createRule(orgId: string, rule: RuleDraft, cap: number): Effect.Effect<Rule | undefined, Unavailable>
    updateRule(orgId: string, ruleId: string, changes: Partial<RuleDraft>): Effect.Effect<Rule | undefined, Unavailable>
    deleteRule(orgId: string, ruleId: string): Effect.Effect<Rule | undefined, Unavailable>
  }
>()("glacis/policy/PolicyStore") {}

import { strengthOf } from "../action.ts"
import type { PackageFacts } from "../facts/facts.ts"
import type { ConditionsMatch } from "./conditions.ts"
import type { Rule } from "./rule.ts"

export interface CompiledRule {
  readonly rule: Rule
  readonly test: (facts: PackageFacts) => ConditionsMatch | undefined
}

export interface RuleMatch extends CompiledRule {
  readonly fit: ConditionsMatch
}

/** A rule whose conditions need an unknown fact follows its `on_unknown`. */
export const counts = (rule: Rule, fit: ConditionsMatch): boolean =>
  fit.unknown.length === 0 || rule.on_unknown === "match"

export const matchOf = ({ rule, test }: CompiledRule, facts: PackageFacts): RuleMatch | undefined => {
  const fit = test(facts)
  return fit !== undefined && counts(rule, fit) ? { rule, test, fit } : undefined
}

/** The first of those with the strongest action. */
export const strongestOf = (matches: ReadonlyArray<RuleMatch>): RuleMatch | undefined =>
  matches.reduce<RuleMatch | undefined>(
    (best, match) => (best && strengthOf(best.rule.action) >= strengthOf(match.rule.action) ? best : match),
    undefined,
  )

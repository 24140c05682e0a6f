import { Array as Arrays, Predicate } from "effect"
import { compareText } from "../kernel/text.ts"
import { liftsAge, notLifted } from "./acceptance.ts"
import { type Action, refuses, strengthOf } from "./action.ts"
import { type AllowlistEntry, type Cascade, decidingEntries, type EntryIndex, indexEntries } from "./cascade.ts"
import type { PackageFacts } from "./facts/facts.ts"
import { type Gap, noGaps } from "./gaps/gaps.ts"
import { lacksRegistryFact, newerThanDataGap, restatesGap, unknownFactGap, withKevGap } from "./gaps/rule-gaps.ts"
import { entryReason, namesakeReason, ruleReason } from "./reasons.ts"
import { compileConditions } from "./rules/conditions.ts"
import type { Rule } from "./rules/rule.ts"
import { type CompiledRule, counts, type RuleMatch, strongestOf } from "./rules/rule-matches.ts"
import { shortlist } from "./rules/shortlist.ts"

/** A tenant's rules and allowlist, prepared for many decisions. */
export interface FirewallPolicy {
  /** The enabled ones, in the order in which results list them. */
  readonly rules: ReadonlyArray<Rule>
  readonly rulesFor: (facts: PackageFacts) => ReadonlyArray<CompiledRule>
  readonly entries: EntryIndex
}

export interface DecidedBy {
  readonly kind: "floor" | "allowlist" | "rule" | "default"
  readonly id?: string
  readonly reason: string
}

interface Outcome {
  readonly action: Action
  readonly decidedBy: DecidedBy
  /** Filled even when an entry decides. */
  readonly matchingRules: ReadonlyArray<Rule>
}

/** The action on one release and what decided it. An allow with `gaps` is unchecked, not clean. */
export interface Decision extends Outcome {
  /** The rules whose conditions needed unknown facts. Those that counted all the same are in `matchingRules`. */
  readonly undecidable: ReadonlyArray<{ readonly rule: Rule; readonly conditions: ReadonlyArray<string> }>
  /** An entry allowed what the rules would not have. */
  readonly lifted: boolean
  /** What the verdict needed and did not have. */
  readonly gaps: ReadonlyArray<Gap>
  /** Set when the action is due only to missing data. It holds the weaker verdict that the known facts alone give. */
  readonly onKnownFacts: Outcome | undefined
}

/** Prepares a tenant's rules and allowlist for `decide`. Disabled rules are left out. */
export const compilePolicy = (all: ReadonlyArray<Rule>, entries: ReadonlyArray<AllowlistEntry>): FirewallPolicy => {
  const rules = all
    .filter(({ enabled }) => enabled)
    .sort((a, b) => a.priority - b.priority || compareText(a.rule_id, b.rule_id))
  const compiled = rules.map((rule) => ({ rule, test: compileConditions(rule.conditions) }))
  return { rules, rulesFor: shortlist(compiled), entries: indexEntries(entries) }
}

const byDefault: DecidedBy = { kind: "default", reason: "No rule matches" }

const isBelowWarning = (match: RuleMatch | undefined): boolean =>
  strengthOf(match?.rule.action ?? "allow") < strengthOf("warn")

const outcomeOf = (
  matches: ReadonlyArray<RuleMatch>,
  entries: ReadonlyArray<AllowlistEntry>,
  facts: PackageFacts,
): Outcome & { readonly deciding?: RuleMatch } => {
  const matchingRules = matches.map(({ rule }) => rule)
  const [entry] = entries
  const inForce = entry === undefined ? matches : entry.verdict === "allow" ? notLifted(matches, entries, facts) : []
  const deciding = strongestOf(inForce)
  // A rule that only allows or logs must not hide this warning.
  if (entry === undefined && facts.namesakeReport !== undefined && isBelowWarning(deciding))
    return {
      action: "warn",
      decidedBy: { kind: "default", reason: namesakeReason(facts.namesakeReport) },
      matchingRules,
    }
  if (deciding !== undefined) {
    const { rule, fit } = deciding
    const decidedBy: DecidedBy = { kind: "rule", id: rule.rule_id, reason: ruleReason(rule, fit, facts) }
    return { action: rule.action, decidedBy, matchingRules, deciding }
  }
  if (entry === undefined) return { action: "allow", decidedBy: byDefault, matchingRules }
  const kind = entry.overridable ? "allowlist" : "floor"
  return { action: entry.verdict, decidedBy: { kind, id: entry.id, reason: entryReason(entry) }, matchingRules }
}

/** The one decision behind evaluate, agents, webhooks, the proxy and the command line. */
export const decide = (policy: FirewallPolicy, cascade: Cascade, given: PackageFacts, now: number): Decision => {
  const rules = policy.rulesFor(given)
  const facts = withKevGap(rules, given)
  const matches: Array<RuleMatch> = []
  const undecidable: Array<Decision["undecidable"][number]> = []
  for (const { rule, test } of rules) {
    const fit = test(facts)
    if (fit === undefined) continue
    if (fit.unknown.length + fit.assumed.length > 0)
      undecidable.push({ rule, conditions: [...fit.unknown, ...fit.assumed] })
    if (counts(rule, fit)) matches.push({ rule, test, fit })
  }

  const entries = decidingEntries(policy.entries, cascade, facts, now)
  const whole = outcomeOf(matches, entries, facts)
  const restates = (match: RuleMatch): boolean => restatesGap(match, facts)
  const known =
    whole.deciding && restates(whole.deciding)
      ? outcomeOf(Arrays.filter(matches, Predicate.not(restates)), entries, facts)
      : whole
  const isWeaker = strengthOf(known.action) < strengthOf(whole.action)
  // Of two rules with the same action, the one that rests on a known fact gives the reason.
  const { action, decidedBy, deciding } = isWeaker ? whole : known

  const ruleGap =
    deciding && lacksRegistryFact(deciding, facts)
      ? unknownFactGap(deciding, facts)
      : refuses(action) || liftsAge(entries)
        ? undefined
        : newerThanDataGap(rules, facts)
  const factGaps = facts.gaps ?? noGaps
  return {
    action,
    decidedBy,
    matchingRules: whole.matchingRules,
    undecidable,
    lifted: entries[0]?.verdict === "allow" && matches.some(({ rule }) => strengthOf(rule.action) > strengthOf(action)),
    gaps: ruleGap === undefined ? factGaps : [...factGaps, ruleGap],
    onKnownFacts: isWeaker ? known : undefined,
  }
}

import { refuses } from "../action.ts"
import type { PackageFacts } from "../facts/facts.ts"
import { type CompiledRule, matchOf, type RuleMatch } from "../rules/rule-matches.ts"
import { type Gap, noGaps } from "./gaps.ts"

// Some facts are a gap only when a rule asks for them.

const needsKev = (rules: ReadonlyArray<CompiledRule>, facts: PackageFacts): boolean => {
  if (facts.findings.every(({ exploited }) => exploited)) return false
  const withoutKev = { ...facts, exploitationKnown: false }
  return rules.some(
    ({ rule, test }) =>
      rule.conditions.max_ps_oss_score !== undefined || test(withoutKev)?.unknown.includes("actively_exploited"),
  )
}

/** The facts, with KEV's gap among the others if one of the rules needs KEV for this release. */
export const withKevGap = (rules: ReadonlyArray<CompiledRule>, facts: PackageFacts): PackageFacts =>
  facts.kevGap !== undefined && needsKev(rules, facts)
    ? { ...facts, gaps: [...(facts.gaps ?? noGaps), facts.kevGap] }
    : facts

const registryConditions = new Set(["max_age_hours", "license_categories", "has_install_script"])

/** The rule refuses the release only because its registry did not give a fact. */
export const lacksRegistryFact = ({ rule, fit: { unknown } }: RuleMatch, { registryGap }: PackageFacts): boolean =>
  registryGap !== undefined &&
  refuses(rule.action) &&
  unknown.length > 0 &&
  unknown.every((condition) => registryConditions.has(condition))

export const unknownFactGap = ({ rule }: RuleMatch, { registryGap }: PackageFacts): Gap => ({
  code: "unknown_fact",
  reason: `"${rule.name}" could not be checked: ${registryGap}`,
})

/**
 * Whether the rule matched only because data is missing. A blocking rule never counts as such: the tenant chose to
 * block on missing data.
 */
export const restatesGap = (match: RuleMatch, facts: PackageFacts): boolean =>
  match.rule.action === "require_approval"
    ? lacksRegistryFact(match, facts)
    : match.rule.action !== "block" && match.rule.conditions.unchecked === true

/** The release as it was on the date of stale advisories. */
const onDataDate = (facts: PackageFacts, hoursAgo: number): PackageFacts => ({
  ...facts,
  ageHours: typeof facts.ageHours === "number" ? facts.ageHours - hoursAgo : facts.ageHours,
  minAgeHours: facts.minAgeHours === undefined ? undefined : facts.minAgeHours - hoursAgo,
})

/**
 * A minimum age gives the feeds time to report a bad release. With stale feeds, what counts is the release's age on the
 * date of the data, so one that was too young then gets a gap.
 */
export const newerThanDataGap = (rules: ReadonlyArray<CompiledRule>, facts: PackageFacts): Gap | undefined => {
  if (facts.staleForHours === undefined) return undefined
  const then = onDataDate(facts, facts.staleForHours)
  const holding = rules.find(
    (compiled) =>
      refuses(compiled.rule.action) && compiled.rule.conditions.max_age_hours !== undefined && matchOf(compiled, then),
  )
  return (
    holding && {
      code: "newer_than_data",
      reason: `the release is too new for the stale advisories to have reported it ("${holding.rule.name}")`,
    }
  )
}

import { normaliseName } from "../../packages/ecosystem.ts"
import type { PackageFacts } from "../facts/facts.ts"
import { ecosystemsOf } from "./conditions.ts"
import type { Conditions, Rule } from "./rule.ts"

const startLength = 2
const rememberedProfiles = 4096

const isUnreported = ({ findings, malware }: PackageFacts): boolean => findings.length === 0 && malware === null

const needReport = [
  "malware_verdicts",
  "min_confidence",
  "threat_types",
  "min_cvss",
  "min_epss",
  "actively_exploited",
  "fix_available",
] as const

const canStart = (pattern: string, start: string): boolean =>
  start.startsWith(pattern.slice(0, startLength).replace(/[*?].*/s, ""))

/**
 * A cheap filter that never drops a rule that could match. It looks only at the ecosystem, the start of the name, and
 * whether anything is reported against the release.
 */
const couldFit = (conditions: Conditions, facts: PackageFacts): boolean => {
  const { ecosystems, name_patterns } = conditions
  const { knownEcosystem, name } = facts
  if (isUnreported(facts) && needReport.some((condition) => conditions[condition] !== undefined)) return false
  if (ecosystems !== undefined && !ecosystemsOf(ecosystems).has(facts.ecosystem)) return false
  return name_patterns?.some((pattern) => canStart(normaliseName(knownEcosystem, pattern), name)) ?? true
}

/** Most rules cannot concern most packages. This gives the few that might, in their order. */
export const shortlist = <Item extends { readonly rule: Rule }>(
  items: ReadonlyArray<Item>,
): ((facts: PackageFacts) => ReadonlyArray<Item>) => {
  const byProfile = new Map<string, ReadonlyArray<Item>>()
  return (facts) => {
    const profile = `${isUnreported(facts)}${facts.ecosystem}\0${facts.name.slice(0, startLength)}`
    const known = byProfile.get(profile)
    if (known !== undefined) return known
    if (byProfile.size >= rememberedProfiles) byProfile.clear()
    const candidates = items.filter(({ rule }) => couldFit(rule.conditions, facts))
    byProfile.set(profile, candidates)
    return candidates
  }
}

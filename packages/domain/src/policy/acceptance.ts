import { psOssScore } from "../intel/scoring/formulas/ps-oss.ts"
import type { PackageDossier } from "../packages/advisories/assess.ts"
import type { Finding } from "../packages/advisories/finding.ts"
import type { Accepted, AllowlistEntry } from "./cascade.ts"
import type { PackageFacts } from "./facts/facts.ts"
import { isFeedGap } from "./gaps/gaps.ts"
import { matchOf, type RuleMatch } from "./rules/rule-matches.ts"

// An allow accepts what was known when it was written. What became known later is still for the rules to judge.

/** What an allow for one version, or with null for all, would accept now. */
export const acceptedOf = (dossier: PackageDossier | undefined, version: string | null): Accepted => {
  if (dossier === undefined) return { findings: [], exploited: [] }
  const known = version === null ? dossier.advisories : dossier.assess(version).findings
  const ids = known.flatMap(({ id, aliases }) => [id, ...aliases])
  return {
    findings: [...new Set(ids)],
    exploited: [...new Set(ids.filter((id) => dossier.signals.get(id)?.exploited))],
  }
}

const accepts = ({ accepted }: AllowlistEntry, finding: Finding, what: "findings" | "exploited"): boolean => {
  if (accepted === undefined || accepted === null) return true
  if (!("before" in accepted)) return [finding.id, ...finding.aliases].some((id) => accepted[what].includes(id))
  const since = what === "findings" ? finding.published : finding.exploitedSince
  return typeof since === "string" && Date.parse(since) < accepted.before
}

/**
 * Only an allow for an exact version lifts a rule on age. Whoever allowed all versions had not seen the new release.
 */
export const liftsAge = (allows: ReadonlyArray<AllowlistEntry>): boolean =>
  allows.some(({ version }) => version !== null)

/** The rule matches that these allows do not lift, because they rest on something that the allows had not accepted. */
export const notLifted = (
  matches: ReadonlyArray<RuleMatch>,
  allows: ReadonlyArray<AllowlistEntry>,
  facts: PackageFacts,
): ReadonlyArray<RuleMatch> => {
  const isNew = (finding: Finding): boolean => !allows.some((allow) => accepts(allow, finding, "findings"))
  const isNewlyExploited = (finding: Finding): boolean =>
    finding.exploited && !allows.some((allow) => accepts(allow, finding, "exploited"))
  const asAccepted = (): PackageFacts => {
    const findings = facts.findings
      .filter((finding) => !isNew(finding))
      .map((finding) => (isNewlyExploited(finding) ? { ...finding, exploited: false } : finding))
    return { ...facts, findings, psOssScore: psOssScore({ ...facts, findings }) }
  }

  const stillDeciding = (match: RuleMatch): RuleMatch | undefined => {
    const { action, conditions } = match.rule
    if (conditions.max_age_hours !== undefined && !liftsAge(allows)) return match
    // An allow cannot accept findings that a missing or stale feed has yet to deliver, so the warning stays.
    if (conditions.unchecked === true && action === "warn" && facts.gaps?.some(isFeedGap)) return match
    if (conditions.max_ps_oss_score !== undefined && matchOf(match, asAccepted()) === undefined) return match
    if (match.fit.finding === undefined) return undefined
    const later = facts.findings.filter(
      (finding) => isNew(finding) || (conditions.actively_exploited === true && isNewlyExploited(finding)),
    )
    return matchOf(match, { ...facts, findings: later })
  }
  return matches.flatMap((match) => stillDeciding(match) ?? [])
}

import { byRisk, riskOf } from "../../packages/advisories/upgrades.ts"
import { refuses } from "../../policy/action.ts"
import type { EvaluationResult, FindingView } from "../../policy/evaluation-result.ts"
import { stopsInstall } from "../../policy/gaps/gaps.ts"
import { keyOf, type Release } from "./tree.ts"

export type Flaw = Pick<FindingView, "id" | "severity" | "malware"> & { readonly exploited: boolean }

/** What a fix needs to know of a verdict. */
export interface Standing {
  readonly findings: ReadonlyArray<Flaw>
  /** Why the policy would not let it be installed. */
  readonly stop?: string | undefined
  readonly recommended?: string | undefined
}

export const toStanding = (result: EvaluationResult): Standing => ({
  findings: (result.findings ?? []).map(({ id, severity, malware, actively_exploited }) => ({
    id,
    severity,
    malware,
    exploited: actively_exploited,
  })),
  stop:
    result.gaps?.find(stopsInstall)?.reason ??
    (refuses(result.action) ? (result.decided_by?.reason ?? "the policy refuses it") : undefined),
  recommended: result.recommended_version || undefined,
})

/** Negative if `a` is the lesser risk. One grave finding outweighs any number of milder ones. */
export const compareRisk = (a: ReadonlyArray<Flaw>, b: ReadonlyArray<Flaw>): number => byRisk(riskOf(a), riskOf(b))

/** A finding on one release. */
export interface Occurrence extends Release, Flaw {}

export const occurrenceKey = (occurrence: Occurrence): string => `${keyOf(occurrence)} ${occurrence.id}`

/** A finding that only moves to another version of its package is neither cleared nor brought. */
const onlyIn = (these: ReadonlyArray<Occurrence>, others: ReadonlyArray<Occurrence>): ReadonlyArray<Occurrence> => {
  const [own, theirs] = [new Set(these.map(occurrenceKey)), new Set(others.map(occurrenceKey))]
  const moved = new Set(others.filter((each) => !own.has(occurrenceKey(each))).map(({ name, id }) => `${name} ${id}`))
  return these.filter((each) => !theirs.has(occurrenceKey(each)) && !moved.has(`${each.name} ${each.id}`))
}

export const compareFindings = (before: ReadonlyArray<Occurrence>, after: ReadonlyArray<Occurrence>) => ({
  cleared: onlyIn(before, after),
  brought: onlyIn(after, before),
})

/** Something is cleared, and whatever comes with that weighs less. */
export const isImprovement = (before: ReadonlyArray<Occurrence>, after: ReadonlyArray<Occurrence>): boolean => {
  const { cleared, brought } = compareFindings(before, after)
  return compareRisk(brought, cleared) < 0 && compareRisk(after, before) <= 0
}

import { refuses } from "../../policy/action.ts"
import type { Decision } from "../../policy/decide.ts"
import { type Gap, isFeedGap, noGaps, stopsInstall } from "../../policy/gaps/gaps.ts"

/**
 * What a verdict means for an install. A gap that stops installs refuses it, unless a known fact does so already, and
 * any other gap is left to a notice. The gap that refuses is the only one that stays in `gaps`.
 */
export const forInstall = (decision: Decision, failOpen = false): Decision => {
  if (decision.gaps.length === 0) return decision
  const known = { ...decision, ...decision.onKnownFacts, onKnownFacts: undefined, gaps: noGaps }
  const isExcused = (gap: Gap): boolean => failOpen && isFeedGap(gap)
  const gap = decision.gaps.find((each) => stopsInstall(each) && !isExcused(each))
  if (gap === undefined) return known
  // A rule that blocks on an unknown fact is a verdict of its own, and still hangs on that fact.
  if (refuses(decision.action) && gap.code === "unknown_fact") return { ...decision, gaps: [gap] }
  if (refuses(known.action)) return known
  return { ...decision, action: "block", decidedBy: { kind: "default", reason: gap.reason }, gaps: [gap] }
}

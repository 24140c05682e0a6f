import type { AllowlistEntry } from "./cascade.ts"
import type { PackageFacts } from "./facts.ts"
import { isFeedGap } from "./gaps.ts"
import type { Match } from "./rule-matches.ts"

/** A release must be old enough by itself: whoever allowed all versions had not seen this one. */
export const liftsAge = (allows: ReadonlyArray<AllowlistEntry>): boolean =>
  allows.some(({ version }) => version !== null)

/** The matches that still decide under these allows. */
export const notLifted = (
  matches: ReadonlyArray<Match>,
  allows: ReadonlyArray<AllowlistEntry>,
  facts: PackageFacts,
): ReadonlyArray<Match> =>
  matches.filter(
    ({ rule: { action, conditions } }) =>
      (conditions.max_age_hours !== undefined && !liftsAge(allows)) ||
      // What the feeds have not brought yet, nobody has accepted.
      (conditions.unchecked === true && action === "warn" && facts.gaps?.some(isFeedGap)),
  )

import { Effect } from "effect"
import { Refused } from "../../kernel/errors.ts"
import { plural } from "../../kernel/text.ts"
import { hasWildcard, innerParts } from "../../policy/rules/glob.ts"
import type { Conditions, Rule } from "../../policy/rules/rule.ts"

// All tenants share one process, so the work that one tenant's patterns can cause is limited.

const maxWildcardPatterns = 2000
const maxSearchingPatterns = 200

/** A part with `?` is tried at each place of the name, so its length multiplies the work. */
const maxSearchedWildcardPart = 16

type Draft = Pick<Rule, "conditions">

const patternsOf = ({ name_patterns = [], except_name_patterns = [] }: Conditions): ReadonlyArray<string> => [
  ...name_patterns,
  ...except_name_patterns,
]

export const slowPatternIn = (conditions: Conditions): string | undefined => {
  const slow = patternsOf(conditions).find((pattern) =>
    innerParts(pattern).some((part) => part.includes("?") && part.length > maxSearchedWildcardPart),
  )
  const limit = plural(maxSearchedWildcardPart, "character")
  return slow && `In ${slow.slice(0, 64)}, the text between two stars holds a ?, and so may have at most ${limit}`
}

const budgets = [
  { most: maxWildcardPatterns, what: "with * or ?", counts: hasWildcard },
  {
    most: maxSearchingPatterns,
    what: "with text between two stars",
    counts: (pattern: string) => innerParts(pattern).length > 0,
  },
]

/**
 * Refuses a change that takes the tenant past a limit. A tenant that is already past one may still reduce its rules.
 */
export const checkPatternBudget = (
  before: ReadonlyArray<Draft>,
  after: ReadonlyArray<Draft>,
): Effect.Effect<void, Refused> => {
  const passed = budgets.find(({ most, counts }) => {
    const countIn = (rules: ReadonlyArray<Draft>): number =>
      rules.flatMap(({ conditions }) => patternsOf(conditions)).filter(counts).length
    return countIn(after) > Math.max(most, countIn(before))
  })
  if (passed === undefined) return Effect.void
  const limit = `${plural(passed.most, "name pattern")} ${passed.what}`
  return Effect.fail(
    new Refused({ detail: `An organisation's rules hold at most ${limit}. Plain names do not count.` }),
  )
}

import { Array as Arrays } from "effect"
import { memoised } from "../../kernel/memoised.ts"

export interface PopularNames {
  /** The names that an attacker would imitate, the most popular first. */
  readonly targets: ReadonlyArray<string>
  /** Widely used in their own right, whatever they resemble. */
  readonly established: ReadonlyArray<string>
}

/** Shorter names lie one letter apart by chance. */
const shortestTarget = 5

/** One character added, dropped or replaced, or two neighbours swapped. */
export const oneSlipApart = (a: string, b: string): boolean => {
  if (a === b || Math.abs(a.length - b.length) > 1) return false
  let at = 0
  while (a[at] === b[at]) at++
  if (a.length !== b.length) return a.length < b.length ? b.endsWith(a.slice(at)) : a.endsWith(b.slice(at))
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at]
  return a.endsWith(b.slice(at + (swapped ? 2 : 1)))
}

const withoutSeparators = (name: string): string => name.replace(/[-_.]/g, "")

const scopeOf = (name: string): string => (name.startsWith("@") ? name.slice(0, name.indexOf("/")) : "")

/** Gives the popular name that a name resembles, or null. */
export const compileLookalikes = ({ targets, established }: PopularNames): ((name: string) => string | null) => {
  const trusted = new Set([...targets, ...established])
  // Only its owner can publish in a scope.
  const trustedScopes = new Set([...trusted].map(scopeOf).filter(Boolean))
  const worthIt = targets.filter(({ length }) => length >= shortestTarget)
  const byLetters = new Map(worthIt.toReversed().map((target) => [withoutSeparators(target), target]))
  const byLength = Arrays.groupBy(worthIt, ({ length }) => String(length))
  return memoised(50_000, (name: string) => {
    if (trusted.has(name) || trustedScopes.has(scopeOf(name))) return null
    const near = [0, 1, -1].flatMap((more) => byLength[name.length + more] ?? [])
    return byLetters.get(withoutSeparators(name)) ?? near.find((target) => oneSlipApart(name, target)) ?? null
  })
}

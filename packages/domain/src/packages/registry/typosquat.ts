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

const resemblanceTo = (targets: ReadonlyArray<string>): ((name: string) => string | null) => {
  const worthIt = targets.filter(({ length }) => length >= shortestTarget)
  const byLetters = new Map<string, string>()
  const byLength: Array<Array<string> | undefined> = []
  for (const target of worthIt) {
    const letters = withoutSeparators(target)
    if (!byLetters.has(letters)) byLetters.set(letters, target)
    const ofLength = byLength[target.length] ?? []
    ofLength.push(target)
    byLength[target.length] = ofLength
  }
  return memoised(50_000, (name: string) => {
    // One slip leaves the first or the last character of a name this long in place.
    const isNear = (target: string): boolean =>
      (target[0] === name[0] || target.at(-1) === name.at(-1)) && oneSlipApart(name, target)
    const near = (more: number) => byLength[name.length + more]?.find(isNear)
    return byLetters.get(withoutSeparators(name)) ?? near(0) ?? near(1) ?? near(-1) ?? null
  })
}

/** Gives the popular name that a name resembles, or null. Each table is made when the first name needs it. */
export const compileLookalikes = ({ targets, established }: PopularNames): ((name: string) => string | null) => {
  const names = targets.concat(established)
  const trusted = new Set(names)
  let scopes: ReadonlySet<string> | undefined
  let resemblance: ((name: string) => string | null) | undefined
  // Only its owner can publish in a scope.
  const isInTrustedScope = (name: string): boolean => {
    scopes ??= new Set(names.join("\n").match(/^@[^/\n]*/gm))
    return scopes.has(scopeOf(name))
  }
  return (name) => {
    if (trusted.has(name) || (scopeOf(name) !== "" && isInTrustedScope(name))) return null
    resemblance ??= resemblanceTo(targets)
    return resemblance(name)
  }
}

import { Effect } from "effect"
import { candidatesFor, obstacleTo, type Setting } from "./candidates.ts"
import type { ReleaseCatalogue } from "./catalogue.ts"
import { type Change, changesBetween } from "./changes.ts"
import { type Judge, Knowledge } from "./knowledge.ts"
import { bundlerOf, type Means } from "./moves.ts"
import type { FixableProject } from "./project.ts"
import { compareFindings, type Occurrence, occurrenceKey, type Standing } from "./risk.ts"
import { findingsIn, flaggedIn, withoutRelease, withRegistryEdges } from "./search.ts"
import { edgesTo, keyOf, type Link, releasesOf, type Tree } from "./tree.ts"

export interface Remaining extends Occurrence {
  readonly reason: string
  /** The registry could not be asked, so nothing is known but the advisories' advice. */
  readonly unplanned?: boolean
  readonly needsMajor?: boolean
}

export interface FixPlan {
  readonly changes: ReadonlyArray<Change>
  /** What `--major` would add. */
  readonly majors: ReadonlyArray<Change>
  /** Findings that come with the changes, and weigh less than those that go. */
  readonly brings: ReadonlyArray<Occurrence>
  readonly remaining: ReadonlyArray<Remaining>
  /** What the project installs after the changes. */
  readonly tree: Tree
}

/** An override is the last resort, so even a major upgrade comes before it where that is allowed. */
const meansInOrder = (major: boolean): ReadonlyArray<Means> =>
  [false, true].flatMap((override) => (major ? [false, true] : [false]).map((major) => ({ major, override })))

const asWritten = ({ replaces: _, declared, ...link }: Link): Link => ({
  ...link,
  declared: declared && { ...declared, isNew: false },
})

const whyLeft = (setting: Setting, tree: Tree, finding: Occurrence): Omit<Remaining, keyof Occurrence> => {
  const { known } = setting
  const { name } = finding
  const parents = edgesTo(tree, finding).flatMap(({ parent }) => parent ?? [])
  const candidates = candidatesFor(setting, finding)
  const failure = candidates.length === 0 ? known.failureOf(finding) : undefined
  if (failure !== undefined) return { reason: failure, unplanned: true }
  const isFixed = (version: string): boolean =>
    known.standingOf({ name, version }).findings.every(({ id }) => id !== finding.id)
  const [fixed] = known.passing(candidates, isFixed)
  if (fixed === undefined) return { reason: "no release fixes it" }
  const [open] = known.passing(candidates, (version) => isFixed(version) && !obstacleTo(setting, { name, version }))
  if (open === undefined) return { reason: `${fixed} fixes it, but ${obstacleTo(setting, { name, version: fixed })}` }
  const bundler = bundlerOf(setting, tree, finding)
  if (bundler !== undefined) return { reason: `comes inside ${keyOf(bundler)}` }
  const holders = parents.length > 0 ? `does not fit ${parents.slice(0, 3).map(keyOf).join(", ")}, or ` : ""
  return { reason: `${open} fixes it, but ${holders}needs what the policy stops, what conflicts, or what is worse` }
}

export interface FixSources<E> {
  readonly catalogue: ReleaseCatalogue
  readonly judge: Judge<E>
  /** The verdicts of the scan, by the keys of their releases. */
  readonly standings: ReadonlyMap<string, Standing>
}

/** The least changes that clear a project's findings. It reads registries and verdicts, and writes nothing. */
export const planFix = Effect.fnUntraced(function* <E>(
  project: FixableProject,
  { catalogue, judge, standings }: FixSources<E>,
  { major }: { readonly major: boolean },
): Effect.fn.Return<FixPlan, E> {
  const known = new Knowledge(project.ecosystem, standings)
  const setting = { project, known, stuckAt: new Map<string, string>() }
  const learn = Effect.suspend(() => known.learn(catalogue, judge))
  const onceKnown = Effect.fnUntraced(function* <A>(compute: () => A) {
    for (;;) {
      const guesses = known.guesses
      const result = compute()
      if (known.guesses === guesses) return result
      yield* learn
    }
  })
  const findingsOf = (tree: Tree) => findingsIn(setting, releasesOf(tree).values())

  /** Every step lessens the risk, and no release is tried twice, so this ends. */
  const improve = Effect.fnUntraced(function* (start: Tree, means: Means) {
    const tried = new Set<string>()
    const untried = (tree: Tree) => flaggedIn(setting, tree).filter((release) => !tried.has(keyOf(release)))
    let tree = start
    for (let open = untried(tree); open.length > 0; open = untried(tree)) {
      for (const flagged of open) {
        if (!releasesOf(tree).has(keyOf(flagged))) continue
        const guesses = known.guesses
        const better = withoutRelease(setting, means, tree, flagged)
        if (known.guesses > guesses) continue
        tried.add(keyOf(flagged))
        tree = better ?? tree
      }
      yield* learn
    }
    return tree
  })
  const solve = Effect.fnUntraced(function* (start: Tree, allowsMajors: boolean) {
    let [tree, before]: [Tree, Tree | undefined] = [start, undefined]
    // One change may make room for another that was out of reach.
    while (tree !== before) {
      before = tree
      for (const means of meansInOrder(allowsMajors)) tree = yield* improve(tree, means)
    }
    return tree
  })

  const isFlagged = (yield* onceKnown(() => flaggedIn(setting, project.tree))).length > 0
  const before =
    isFlagged && project.lacksEdges ? yield* onceKnown(() => withRegistryEdges(setting, project.tree)) : project.tree
  const tree = yield* solve(before, major)
  const left = findingsOf(tree)
  // From the tree as it will be, so that the list is what a second run with `--major` does.
  const settled: Tree = new Map([...tree].map(([key, links]) => [key, links.map(asWritten)] as const))
  const bolder = major ? settled : yield* solve(settled, true)
  const majors = yield* onceKnown(() => changesBetween(setting, settled, bolder).filter((change) => change.major))
  const byMajors = new Set(compareFindings(left, findingsOf(bolder)).cleared.map(occurrenceKey))
  const explained = (finding: Occurrence): Remaining => ({
    ...finding,
    ...(majors.length > 0 && byMajors.has(occurrenceKey(finding))
      ? { reason: "needs --major", needsMajor: true }
      : whyLeft(setting, tree, finding)),
  })
  return {
    changes: yield* onceKnown(() => changesBetween(setting, before, tree)),
    majors,
    brings: compareFindings(findingsOf(before), left).brought,
    remaining: yield* onceKnown(() => left.map(explained)),
    tree,
  }
})

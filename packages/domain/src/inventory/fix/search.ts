import { needFor, type Setting } from "./candidates.ts"
import { lift, type Means, type Search } from "./moves.ts"
import { compareRisk, isImprovement, type Occurrence } from "./risk.ts"
import { addedTo, keyOf, type Release, releasesOf, root, type Tree } from "./tree.ts"

export const findingsIn = ({ known }: Setting, releases: Iterable<Release>): ReadonlyArray<Occurrence> =>
  [...releases].flatMap(({ name, version }) =>
    known.standingOf({ name, version }).findings.map((flaw) => ({ ...flaw, name, version })),
  )

/** Worst first. */
export const flaggedIn = ({ known }: Setting, tree: Tree): ReadonlyArray<Release> =>
  [...releasesOf(tree).values()]
    .filter((release) => known.standingOf(release).findings.length > 0)
    .sort((a, b) => compareRisk(known.standingOf(b).findings, known.standingOf(a).findings))

/** The trees without a release: for a version with no finding, and then for one with less risk. */
function* treesWithout(search: Search, tree: Tree, flagged: Release): Generator<Tree> {
  const findingsAt = (version: string) => search.known.standingOf({ name: flagged.name, version }).findings
  const wishes = [
    (version: string) => findingsAt(version).length === 0,
    (version: string) => compareRisk(findingsAt(version), findingsAt(flagged.version)) < 0,
  ]
  // With one finding the second wish covers the first, and what it brings is followed up.
  for (const wish of findingsAt(flagged.version).length === 1 ? wishes.slice(1) : wishes) {
    const guesses = search.known.guesses
    const lifted = lift(search, tree, flagged, wish)
    if (lifted !== undefined) yield lifted
    if (search.known.guesses > guesses) return
  }
}

/** Clears, where it can, what a move has newly brought. */
const followedUp = (search: Search, before: Tree, after: Tree): Tree => {
  const tried = new Set<string>()
  const guesses = search.known.guesses
  let tree = after
  for (;;) {
    const brought = addedTo(before, tree)
      .filter((release) => search.known.standingOf(release).findings.length > 0)
      .find((release) => !tried.has(keyOf(release)))
    if (brought === undefined || search.known.guesses > guesses) return tree
    tried.add(keyOf(brought))
    const [next = tree] = treesWithout(search, tree, brought)
    tree = next
  }
}

const placementsPerAttempt = 1000

/** A better tree without this release, if these means reach one. */
export const withoutRelease = (setting: Setting, means: Means, tree: Tree, flagged: Release): Tree | undefined => {
  const search = { ...setting, means, moving: [], budget: { left: placementsPerAttempt } }
  const guesses = setting.known.guesses
  for (const lifted of treesWithout(search, tree, flagged)) {
    if (setting.known.guesses > guesses) return undefined
    const after = followedUp(search, tree, lifted)
    if (isImprovement(findingsIn(setting, addedTo(after, tree)), findingsIn(setting, addedTo(tree, after))))
      return after
  }
  return undefined
}

/** For a plain list of pins: the edges between them, as the registry gives them. */
export const withRegistryEdges = (setting: Setting, tree: Tree): Tree => {
  const pins = [...releasesOf(tree).values()]
  const linksFor = (parent: Release) => {
    const needs = setting.known.metadataOf(parent)?.needs ?? []
    return pins.flatMap((pin) => {
      const need = pin.name === parent.name ? undefined : needFor(setting, needs, pin)
      return need && setting.project.ranges.fits(pin.version, need.range) ? [{ ...pin, range: need.range }] : []
    })
  }
  return new Map([[root, tree.get(root) ?? []], ...pins.map((pin) => [keyOf(pin), linksFor(pin)] as const)])
}

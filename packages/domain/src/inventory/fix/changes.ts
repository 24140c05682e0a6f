import { compareText } from "../../kernel/text.ts"
import { allows, type Setting } from "./candidates.ts"
import { isMajorStep } from "./major.ts"
import { compareFindings, compareRisk, type Occurrence } from "./risk.ts"
import { findingsIn } from "./search.ts"
import {
  type Declaration,
  type Edge,
  edgesBelow,
  keyOf,
  type Link,
  linksOf,
  type Release,
  releasesOf,
  type Tree,
} from "./tree.ts"

interface ChangedEdge {
  readonly parent: Release | undefined
  /** As it was. */
  readonly range: string
  readonly declared: Declaration | undefined
}

export interface Change {
  /** The lockfile for a refresh, and otherwise the file that holds the declaration. */
  readonly file: string
  readonly name: string
  readonly from: string
  readonly to: string
  readonly kind: "refresh" | "upgrade" | "override"
  /** It takes a direct dependency or an override to another major version. */
  readonly major: boolean
  readonly edges: ReadonlyArray<ChangedEdge>
  /** On this package, and on what leaves or moves with it. Several changes may share in clearing one finding. */
  readonly clears: ReadonlyArray<Occurrence>
}

/** Each edge of `after`, with the link that stood in its place in `before`. */
const pairedEdges = (before: Tree, after: Tree): ReadonlyArray<readonly [Link, Edge]> => {
  const pairs: Array<readonly [Link, Edge]> = linksOf(after, undefined).flatMap((link, index) => {
    const old = linksOf(before, undefined)[index]
    return old ? [[old, { parent: undefined, link }] as const] : []
  })
  const seen = new Set<string>()
  const descend = (old: Release, parent: Release): void => {
    // A move to a release that the project already has changes nothing below that.
    if (old.version !== parent.version && releasesOf(before).has(keyOf(parent))) return
    if (seen.size === seen.add(`${keyOf(old)} ${parent.version}`).size) return
    const [earlier, later] = [linksOf(before, old), linksOf(after, parent)]
    for (const [index, link] of later.entries()) {
      const same = old.version === parent.version ? earlier[index] : earlier.find(({ name }) => name === link.name)
      if (same?.name === link.name) pairs.push([same, { parent, link }])
      // An override below a package that is itself new has no earlier link.
      else if (link.replaces !== undefined) pairs.push([link, { parent, link }])
    }
  }
  let done = 0
  const drain = (): void => {
    for (let pair = pairs[done]; pair !== undefined; pair = pairs[++done]) descend(pair[0], pair[1].link)
  }
  drain()
  for (const release of releasesOf(after).values()) descend(release, release)
  drain()
  return pairs
}

const kindOf = (setting: Setting, old: Link, edge: Edge): Change["kind"] | undefined => {
  const { replaces, declared, version } = edge.link
  if (replaces !== undefined) return declared?.as === "override" ? "override" : "upgrade"
  // What its parent's new range forces is part of the parent's change.
  return old.version !== version &&
    allows(setting, { ...edge, link: { ...edge.link, version: old.version } }, old.version)
    ? "refresh"
    : undefined
}

/** Below a parent that moves too, a new override takes the place of a version in that parent's new range. */
const displacedBy = ({ project, known }: Setting, old: Link, { name, version, declared, replaces }: Link): Link => {
  if (!declared?.isNew || replaces === undefined) return old
  const isReplaced = (each: string): boolean => each !== version && project.ranges.fits(each, replaces)
  if (isReplaced(old.version)) return old
  return { ...old, version: known.versionsOf(name).findLast(({ text }) => isReplaced(text))?.text ?? old.version }
}

/** What has to be done to make one tree of another, the change that clears most first. */
export const changesBetween = (setting: Setting, before: Tree, after: Tree): ReadonlyArray<Change> => {
  const { ecosystem, file: lockfile } = setting.project
  const changes = new Map<string, Omit<Change, "clears">>()
  for (const [paired, edge] of pairedEdges(before, after)) {
    const old = displacedBy(setting, paired, edge.link)
    const kind = kindOf(setting, old, edge)
    if (kind === undefined) continue
    const { name, version: to, declared, replaces, range } = edge.link
    const file = kind === "refresh" ? lockfile : (declared?.file ?? lockfile)
    const key = JSON.stringify([file, name, old.version, to, kind])
    const earlier = changes.get(key)
    const major = (earlier?.major ?? false) || (declared !== undefined && isMajorStep(ecosystem, old.version, to))
    const edges = [...(earlier?.edges ?? []), { parent: edge.parent, range: replaces ?? range ?? "", declared }]
    changes.set(key, { file, name, from: old.version, to, kind, major, edges })
  }
  const findingsOf = (tree: Tree) => findingsIn(setting, releasesOf(tree).values())
  const { cleared } = compareFindings(findingsOf(before), findingsOf(after))
  const changed = new Set([...changes.values()].map(({ name, from }) => keyOf({ name, version: from })))
  const left: Tree = new Map([...before].filter(([key]) => !releasesOf(after).has(key)))
  return [...changes.values()]
    .map((change) => {
      const from = { name: change.name, version: change.from }
      const own = new Map([...left].filter(([key]) => key === keyOf(from) || !changed.has(key)))
      const below = edgesBelow(own.set(keyOf(from), linksOf(before, from)), from).map(({ link }) => keyOf(link))
      const reach = new Set([keyOf(from), ...below.filter((key) => !changed.has(key))])
      return { ...change, clears: cleared.filter((each) => reach.has(keyOf(each))) }
    })
    .sort((a, b) => compareRisk(b.clears, a.clears) || compareText(a.name, b.name))
}

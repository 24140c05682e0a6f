import { distinct } from "../../kernel/lenient.ts"
import { allows, candidatesFor, needFor, obstacleTo, pickFor, type Setting } from "./candidates.ts"
import type { Need } from "./catalogue.ts"
import type { Candidate } from "./knowledge.ts"
import { isMajorStep } from "./major.ts"
import type { FixableEcosystem } from "./project.ts"
import { compareRisk } from "./risk.ts"
import {
  ancestorsOf,
  type Edge,
  edgesBelow,
  edgesNaming,
  edgesTo,
  keyOf,
  type Link,
  linksOf,
  type Release,
  releasesOf,
  type Tree,
  withLink,
  withLinks,
} from "./tree.ts"

/** Each function gives the tree after a move and all that the move forces, or undefined if there is no such tree. */

export interface Means {
  readonly major: boolean
  readonly override: boolean
}

export interface Search extends Setting {
  readonly means: Means
  /** The packages whose move led here. To move one of them again would go round in circles. */
  readonly moving: ReadonlyArray<string>
  /** How many more placements one attempt may try. Solving versions is NP-hard, so a search needs an end. */
  readonly budget: { left: number }
}

type Wish = (version: string) => boolean

/** Maven too installs one version, but lets the nearest request win instead of meeting them all. */
const hasOneVersion: ReadonlyArray<FixableEcosystem> = ["PyPI", "Go"]

/** Whether a project can hold only one of two versions of a package. */
const excludeEachOther = (ecosystem: FixableEcosystem, a: string, b: string): boolean =>
  hasOneVersion.includes(ecosystem) || (ecosystem === "crates.io" && !isMajorStep(ecosystem, a, b))

const triesPerEdge = 6
const maxDepth = 64

const firstTree = (versions: Iterable<string>, move: (version: string) => Tree | undefined): Tree | undefined => {
  let tries = 0
  for (const version of versions) {
    const moved = move(version)
    if (moved !== undefined || ++tries === triesPerEdge) return moved
  }
  return undefined
}

const isWithinMeans = ({ means, project }: Search, from: string, to: string): boolean =>
  means.major || !isMajorStep(project.ecosystem, from, to)

const redeclared = ({ project }: Search, link: Link, version: string): Link | undefined => {
  const range = link.range === undefined ? undefined : project.ranges.raise(link.range, version)
  return range === undefined ? undefined : { ...link, range, replaces: link.replaces ?? link.range }
}

const overridden = (search: Search, { parent, link }: Edge, version: string): Link | undefined => {
  const { overrides } = search.project
  if (!search.means.override || overrides === undefined || parent === undefined) return undefined
  const replaces = link.range ?? needFor(search, search.known.metadataOf(parent)?.needs ?? [], link)?.range ?? ""
  const isAskedFor = ({ text }: Candidate): boolean =>
    search.project.ranges.fits(text, replaces) && isWithinMeans(search, text, version)
  if (!search.means.major && !search.known.versionsOf(link.name).some(isAskedFor)) return undefined
  return {
    ...link,
    range: overrides.rangeFor(version),
    declared: { file: overrides.file, as: "override", isNew: true },
    replaces,
  }
}

/** Only the package that has the finding is overridden. To force its parents would break more for the same gain. */
const forParents = (search: Search): Search => ({ ...search, means: { ...search.means, override: false } })

/** Moves a parent to the first version that drops a dependency, or has room for a version that is wanted. */
const liftParent = (search: Search, tree: Tree, parent: Release, name: string, wanted: (range: string) => boolean) => {
  const { known } = search
  return lift(forParents(search), tree, parent, (version) => {
    const next = { name: parent.name, version }
    const needs = known.metadataOf(next)?.needs.filter((need) => need.name === name)
    const hasRoom = needs !== undefined && (needs.length === 0 || needs.some(({ range }) => wanted(range)))
    return hasRoom && compareRisk(known.standingOf(next).findings, known.standingOf(parent).findings) <= 0
  })
}

/** Mends an edge that has been made to follow another, from the version `from`. */
const makeRoom = (search: Search, tree: Tree, edge: Edge, from: string): Tree | undefined => {
  const { parent, link } = edge
  const isLive = edgesTo(tree, link).some((each) => each.link === link)
  const mayMove = isWithinMeans(search, from, link.version)
  if (isLive && parent === undefined && !mayMove) return undefined
  if (!isLive || allows(search, { parent, link: { ...link, version: from } }, link.version)) return tree
  const fits = (range: string): boolean => search.project.ranges.fits(link.version, range)
  const lifted = parent && !link.declared ? liftParent(search, tree, parent, link.name, fits) : undefined
  const forced = link.declared ? redeclared(search, link, link.version) : overridden(search, edge, link.version)
  return lifted ?? (forced && mayMove ? withLink(tree, edge, forced) : undefined)
}

/** Meets one need of a new release, which may have a link for it from the version before. */
const satisfy = (search: Search, tree: Tree, parent: Release, need: Need): Tree | undefined => {
  const { ecosystem, ranges } = search.project
  const { name, range } = need
  const fits = (version: string): boolean => ranges.fits(version, range)
  const link = linksOf(tree, parent).find((each) => each.name === name)
  const direct = linksOf(tree, undefined).find((each) => each.name === name)
  const peer = need.peer ? direct : undefined
  if (peer && !fits(peer.version)) {
    const lifted = lift(search, tree, peer, fits)
    return lifted && satisfy(search, lifted, parent, need)
  }
  // The project's own override holds whatever the parent asks for, and so does a dependency that a POM declares.
  if (link ? link.declared || fits(link.version) : ecosystem === "Maven" && direct) return tree
  const edges = edgesNaming(tree, name)
  const isShared = hasOneVersion.includes(ecosystem) && edges.length > 0
  if (need.optional && !link && !peer && !isShared) return tree
  const inUse = [peer, ...edges.map((edge) => edge.link)].find((each) => each && fits(each.version))
  const version = inUse?.version ?? pickFor(search, need, isShared ? "oldest" : "newest")
  if (version === undefined) return undefined
  const { parse, compare } = search.known.scheme
  const takesOthersBack = isShared && edges.some((edge) => compare(parse(version), parse(edge.link.version)) < 0)
  if (takesOthersBack) return undefined
  const added = { name, range, version }
  if (link) return place(search, tree, { parent, link }, added)
  const linked = withLinks(tree, parent, [...linksOf(tree, parent), added])
  if (inUse) return linked
  // Without another version in the tree, nothing has to follow.
  return edges.length === 0 && search.moving.length <= maxDepth
    ? bring({ ...search, moving: [...search.moving, name] }, linked, added, added)
    : place(search, withLinks(linked, added, []), { parent, link: added }, added)
}

/** Gives a release that has just been linked its dependencies, keeping those of `before` that still fit. */
const bring = (search: Search, tree: Tree, release: Release, before: Release): Tree | undefined => {
  const { known, project } = search
  const metadata = known.metadataOf(release)
  if (metadata === undefined) return undefined
  const isSuccessor = before.version !== release.version
  const earlier = isSuccessor ? linksOf(tree, before) : []
  if (metadata.bundles && earlier.length > 0) return withLinks(tree, release, earlier)
  const guesses = known.guesses
  const neededBefore = (isSuccessor && known.metadataOf(before)?.needs) || []
  const wants = distinct(metadata.needs.map(({ name }) => name)).flatMap((name) => {
    const link = earlier.find((each) => each.name === name)
    const need = needFor(search, metadata.needs, link ?? { name, version: "" })
    // What the project has done without, as by an exclusion or on its platform, it still does.
    const wasLeftOut = link === undefined && neededBefore.some((each) => each.name === name)
    return need ? [{ link, need: wasLeftOut ? { ...need, optional: true } : need }] : []
  })
  const inherited = wants.flatMap(({ link, need: { name, range } }) => {
    // An override that the plan has made for the version before may not be needed any more.
    const isDeclared = link?.declared && (link.replaces === undefined || project.ecosystem === "Maven")
    return link ? [isDeclared ? link : { name, range, version: link.version }] : []
  })
  let grown = withLinks(tree, release, inherited)
  for (const { need } of wants) {
    const next = satisfy(search, grown, release, need)
    // While answers are missing, going on notes the questions about the other dependencies too.
    if (next === undefined && known.guesses === guesses) return undefined
    grown = next ?? grown
  }
  return grown
}

/** Replaces an edge's link, and makes the edges follow that cannot have another version. */
const place = (search: Search, tree: Tree, edge: Edge, link: Link): Tree | undefined => {
  if (search.budget.left-- <= 0 || search.moving.length > maxDepth) return undefined
  const followers = edgesNaming(tree, link.name)
    .filter((each) => each.link !== edge.link && each.link.version !== link.version)
    .filter((each) => excludeEachOther(search.project.ecosystem, each.link.version, link.version))
    .map((from) => ({ from, to: { parent: from.parent, link: { ...from.link, version: link.version } } }))
  if (followers.length > 0 && search.moving.slice(0, -1).includes(link.name)) return undefined
  const isThere = tree.has(keyOf(link)) && edgesTo(tree, link).some((each) => each.link !== edge.link)
  const linked = followers.reduce((each, { from, to }) => withLink(each, from, to.link), withLink(tree, edge, link))
  const before = edge.link.version === link.version ? (followers[0]?.from.link ?? link) : edge.link
  const inner = { ...search, moving: [...search.moving, link.name] }
  const placed = followers.reduce(
    (each, { from, to }) => each && makeRoom(inner, each, to, from.link.version),
    isThere ? linked : bring(inner, linked, link, before),
  )
  return placed && withTied(search, placed, link)
}

const withTied = (search: Search, tree: Tree, { declared, version }: Link): Tree | undefined => {
  const isBehind = ({ link }: Edge): boolean => link.declared?.tie === declared?.tie && link.version !== version
  const edge = declared?.tie === undefined ? undefined : edgesBelow(tree, undefined).find(isBehind)
  if (edge === undefined) return tree
  const link = obstacleTo(search, { ...edge.link, version }) ? undefined : redeclared(search, edge.link, version)
  return link && place(search, tree, edge, { ...link, version })
}

/** The least change first: within the range, then the declaration or the parent, then an override. */
const moveEdge = (search: Search, tree: Tree, edge: Edge, wish: Wish): Tree | undefined => {
  const { project, known } = search
  const { parent, link } = edge
  const all = candidatesFor(search, link)
  const near = all.filter((version) => isWithinMeans(search, link.version, version))
  const wanted = (versions: ReadonlyArray<string>) =>
    known.passing(versions, (version) => wish(version) && !obstacleTo(search, { name: link.name, version }))
  const moveTo = (versions: ReadonlyArray<string>, relink: (version: string) => Link | undefined) =>
    firstTree(wanted(versions), (version) => {
      const next = relink(version)
      const move = JSON.stringify([search.means, parent && keyOf(parent), link, next, version])
      return next && known.remember(tree, move, () => place(search, tree, edge, { ...next, version }))
    })

  const inRange = (parent === undefined ? near : all).filter((version) => allows(search, edge, version))
  // The tool takes a copy that it has before it adds another.
  const inUse = inRange.filter((version) => releasesOf(tree).has(keyOf({ ...link, version }))).reverse()
  const refreshed = moveTo(distinct([...inUse, ...inRange]), () => link)
  if (refreshed !== undefined) return refreshed
  if (link.declared) return moveTo(near, (version) => redeclared(search, link, version))
  const [any] = wanted(all)
  const hasWanted = (range: string): boolean =>
    any !== undefined && !wanted(all.filter((version) => project.ranges.fits(version, range))).next().done
  return (
    (parent && liftParent(search, tree, parent, link.name, hasWanted)) ??
    (search.means.override ? moveTo(near, (version) => overridden(search, edge, version)) : undefined)
  )
}

/** The release in whose archive this one comes. Only npm has such. */
export const bundlerOf = ({ project, known }: Setting, tree: Tree, release: Release): Release | undefined =>
  project.ecosystem === "npm"
    ? ancestorsOf(tree, release).filter((each) => known.metadataOf(each)?.bundles)[0]
    : undefined

/** Takes a release out of the tree, for versions that fulfil the wish. */
export const lift = (outer: Search, tree: Tree, from: Release, wish: Wish): Tree | undefined => {
  const { known, moving, budget, stuckAt } = outer
  if (moving.includes(from.name) || budget.left-- <= 0) return undefined
  const search = { ...outer, moving: [...moving, from.name] }
  const bundler = bundlerOf(search, tree, from)
  if (bundler !== undefined) {
    const unpacked = lift(
      forParents(search),
      tree,
      bundler,
      (version) => !known.metadataOf({ name: bundler.name, version })?.bundles,
    )
    return unpacked && lift(outer, unpacked, from, wish)
  }
  let moved: Tree | undefined = tree
  while (moved !== undefined && budget.left-- > 0) {
    const edges: ReadonlyArray<Edge> = edgesTo(moved, from)
    const edge = edges.find(({ parent }) => parent && keyOf(parent) === stuckAt.get(keyOf(from))) ?? edges[0]
    if (edge === undefined) return moved
    const guesses = known.guesses
    moved = moveEdge(search, moved, edge, wish)
    if (known.guesses > guesses) moved = undefined
    if (moved === undefined && edge.parent) stuckAt.set(keyOf(from), keyOf(edge.parent))
  }
  return undefined
}

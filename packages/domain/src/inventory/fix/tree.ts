/** One version of a package, under its normalised name. */
export interface Release {
  readonly name: string
  readonly version: string
}

/** Where the project itself sets a range. */
export interface Declaration {
  readonly file: string
  readonly as: "dependency" | "override"
  /** The plan adds it. */
  readonly isNew?: boolean
  /** The variable that holds the version, as a property of a POM does. */
  readonly property?: string | undefined
  /** Declarations with the same tie can only move together, to one version. */
  readonly tie?: string | undefined
}

/** A dependency, and the release that satisfies it. */
export interface Link extends Release {
  /** Absent where the lockfile does not record it. The registry's metadata of the parent then does. */
  readonly range?: string | undefined
  readonly declared?: Declaration | undefined
  /** Set once the plan changes the declaration: the range that the dependency had before. */
  readonly replaces?: string | undefined
}

/** The links of the project, under `root`, and of each release, under its key. Entries that nothing reaches are dead. */
export type Tree = ReadonlyMap<string, ReadonlyArray<Link>>

export const root = ""

export const keyOf = ({ name, version }: Release): string => `${name}@${version}`

/** A link with its place in a tree. */
export interface Edge {
  /** Undefined for a dependency of the project. */
  readonly parent: Release | undefined
  readonly link: Link
}

export const linksOf = (tree: Tree, parent: Release | undefined): ReadonlyArray<Link> =>
  tree.get(parent === undefined ? root : keyOf(parent)) ?? []

/** The edges below a release, or below the project, nearest first. */
export const edgesBelow = (tree: Tree, top: Release | undefined): ReadonlyArray<Edge> => {
  const edges: Array<Edge> = linksOf(tree, top).map((link) => ({ parent: top, link }))
  const seen = new Set(top && [keyOf(top)])
  for (const { link: parent } of edges) {
    if (seen.size < seen.add(keyOf(parent)).size) for (const link of linksOf(tree, parent)) edges.push({ parent, link })
  }
  return edges
}

interface Index {
  readonly releases: ReadonlyMap<string, Release>
  /** The links of the project and of each release that it reaches. */
  readonly lists: ReadonlyArray<{ readonly parent: Release | undefined; readonly links: ReadonlyArray<Link> }>
}

const indexes = new WeakMap<Tree, Index>()

/** A search walks thousands of trees that share nearly all their lists, so each list's keys are made once. */
const keyedLists = new WeakMap<ReadonlyArray<Link>, ReadonlyArray<readonly [string, Release]>>()

const keyed = (links: ReadonlyArray<Link>): ReadonlyArray<readonly [string, Release]> => {
  const known = keyedLists.get(links)
  if (known !== undefined) return known
  const entries = links.map(({ name, version }) => [keyOf({ name, version }), { name, version }] as const)
  keyedLists.set(links, entries)
  return entries
}

const indexOf = (tree: Tree): Index => {
  const known = indexes.get(tree)
  if (known !== undefined) return known
  const releases = new Map<string, Release>()
  const lists: Array<Index["lists"][number]> = [{ parent: undefined, links: linksOf(tree, undefined) }]
  for (const list of lists) {
    for (const entry of keyed(list.links)) {
      if (releases.has(entry[0])) continue
      releases.set(entry[0], entry[1])
      const links = tree.get(entry[0])
      if (links?.length) lists.push({ parent: entry[1], links })
    }
  }
  indexes.set(tree, { releases, lists })
  return { releases, lists }
}

/** What the project installs, by key, nearest first. */
export const releasesOf = (tree: Tree): ReadonlyMap<string, Release> => indexOf(tree).releases

/** The live edges to any version of a package. */
export const edgesNaming = (tree: Tree, name: string): ReadonlyArray<Edge> => {
  const edges: Array<Edge> = []
  for (const { parent, links } of indexOf(tree).lists)
    for (const link of links) if (link.name === name) edges.push({ parent, link })
  return edges
}

export const edgesTo = (tree: Tree, { name, version }: Release): ReadonlyArray<Edge> =>
  edgesNaming(tree, name).filter(({ link }) => link.version === version)

export const ancestorsOf = (tree: Tree, release: Release): ReadonlyArray<Release> => {
  const found = new Map([[keyOf(release), release]])
  const upwards = indexOf(tree).lists.toReversed()
  for (let count = 0; count < found.size; ) {
    count = found.size
    for (const { parent, links } of upwards)
      if (parent && keyed(links).some((entry) => found.has(entry[0]))) found.set(keyOf(parent), parent)
  }
  return [...found.values()].slice(1)
}

export const withLinks = (tree: Tree, parent: Release | undefined, links: ReadonlyArray<Link>): Tree =>
  new Map(tree).set(parent === undefined ? root : keyOf(parent), links)

export const withLink = (tree: Tree, { parent, link }: Edge, next: Link): Tree =>
  withLinks(
    tree,
    parent,
    linksOf(tree, parent).map((each) => (each === link ? next : each)),
  )

/** The releases that only `after` has, nearest first. */
export const addedTo = (before: Tree, after: Tree): ReadonlyArray<Release> => {
  const [had, added]: [ReadonlyMap<string, Release>, Array<Release>] = [releasesOf(before), []]
  for (const [key, release] of releasesOf(after)) if (!had.has(key)) added.push(release)
  return added
}

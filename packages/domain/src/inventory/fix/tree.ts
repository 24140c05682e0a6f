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
  readonly byName: ReadonlyMap<string, ReadonlyArray<Edge>>
  readonly releases: ReadonlyMap<string, Release>
}

const indexes = new WeakMap<Tree, Index>()

const indexOf = (tree: Tree): Index => {
  const known = indexes.get(tree)
  if (known !== undefined) return known
  const [byName, releases] = [new Map<string, Array<Edge>>(), new Map<string, Release>()]
  for (const edge of edgesBelow(tree, undefined)) {
    const { name, version } = edge.link
    if (byName.get(name)?.push(edge) === undefined) byName.set(name, [edge])
    releases.set(keyOf(edge.link), { name, version })
  }
  indexes.set(tree, { byName, releases })
  return { byName, releases }
}

/** What the project installs, by key. */
export const releasesOf = (tree: Tree): ReadonlyMap<string, Release> => indexOf(tree).releases

/** The live edges to any version of a package. */
export const edgesNaming = (tree: Tree, name: string): ReadonlyArray<Edge> => indexOf(tree).byName.get(name) ?? []

export const edgesTo = (tree: Tree, { name, version }: Release): ReadonlyArray<Edge> =>
  edgesNaming(tree, name).filter(({ link }) => link.version === version)

/** Nearest first. */
export const ancestorsOf = (tree: Tree, release: Release): ReadonlyArray<Release> => {
  const found = new Map([[keyOf(release), release]])
  for (const each of found.values()) {
    for (const { parent } of edgesTo(tree, each)) if (parent) found.set(keyOf(parent), parent)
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

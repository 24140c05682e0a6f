import type { Component, DependencyGraph, Edge } from "../graph/graph.ts"
import { keyOf, type Link, type Release, releasesOf, root, type Tree } from "./tree.ts"

/** What the project's own files say of a link. Several declarations of one package make several links. */
export interface Declarations {
  /** `file` is the manifest that asks for it. */
  readonly ofDependency: (link: Link, file: string) => ReadonlyArray<Link>
  /** The link as the project's overrides leave it. */
  readonly underOverrides: (link: Link, parent: Release | undefined) => Link
}

const releaseIn = (component: Component | undefined): Release | undefined =>
  component?.kind === "package" && component.version ? { name: component.name, version: component.version } : undefined

const withoutRepeats = (links: ReadonlyArray<Link>): ReadonlyArray<Link> => [
  ...new Map(links.map((link) => [`${keyOf(link)} ${link.range} ${link.declared?.file}`, link])).values(),
]

/** Copies of a release become one. Workspaces, and dependencies from git or a folder, become part of the project. */
export const toTree = ({ components, file }: DependencyGraph, { ofDependency, underOverrides }: Declarations): Tree => {
  const tree = new Map<string, ReadonlyArray<Link>>()
  const add = (parent: Release | undefined, links: ReadonlyArray<Link>): void => {
    const key = parent ? keyOf(parent) : root
    tree.set(key, [...(tree.get(key) ?? []), ...links.map((link) => underOverrides(link, parent))])
  }
  const linksFor = (owner: Component, { to, range, location }: Edge): ReadonlyArray<Link> => {
    const release = releaseIn(components[to])
    if (release === undefined) return []
    const link = { ...release, range }
    return owner.kind === "project" ? ofDependency(link, location?.file ?? owner.manifest ?? file) : [link]
  }
  for (const component of components) {
    const links = component.dependencies.flatMap((edge) => linksFor(component, edge))
    add(releaseIn(component), links)
  }
  const reached = releasesOf(new Map(tree))
  const unreached = components.flatMap((component) => {
    const release = releaseIn(component)
    return release && !reached.has(keyOf(release)) ? ofDependency(release, component.location.file) : []
  })
  add(undefined, unreached)
  return new Map([...tree].map(([key, links]) => [key, withoutRepeats(links)]))
}

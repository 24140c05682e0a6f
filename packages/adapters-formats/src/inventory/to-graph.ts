import { posix } from "node:path"
import type { Component, DependencyGraph, Edge } from "@glacis/domain/inventory/graph/graph"
import type { Entry, GraphNode } from "./reader.ts"

type Member = Exclude<Entry, { readonly kind: "dangling" | "include" }>

const isMember = (entry: Entry): entry is Member =>
  entry.kind !== "dangling" &&
  entry.kind !== "include" &&
  (entry.node !== undefined || ("ecosystem" in entry && entry.ecosystem !== undefined))

/** Names are repeated in the `via` of many results, so a long one must not be multiplied. */
const longestName = 512

const unplaced: GraphNode = {}

/** Keeps the ids of the documents in one file apart. */
export const inDocument = (rank: number, entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> =>
  rank === 0
    ? entries
    : entries.map((entry) => {
        if (!isMember(entry) || entry.node === undefined) return entry
        const { id, dependencies } = entry.node
        const own = (each: string): string => `${rank}\0${each}`
        const links = dependencies?.map((link) => ({ ...link, id: own(link.id) }))
        return { ...entry, node: { ...entry.node, id: id === undefined ? id : own(id), dependencies: links } }
      })

/** Links the entries of one file by their ids. A dependency on an id that no entry has is left out. */
export const toGraph = (file: string, format: string, entries: ReadonlyArray<Entry>): DependencyGraph => {
  const members = entries.filter(isMember)
  const indices = new Map<string, Array<number>>()
  members.forEach(({ node }, index) => {
    if (node?.id === undefined) return
    const known = indices.get(node.id)
    if (known === undefined) indices.set(node.id, [index])
    // One entry can stand for two releases, by its name and by its address. More would only multiply the edges.
    else if (known.length < 2) known.push(index)
  })
  const beside = (path: string): string => posix.join(posix.dirname(file), path)

  const components = members.map((entry, index): Component => {
    const node = entry.node ?? unplaced
    const manifest = entry.kind === "project" && entry.manifest !== undefined ? beside(entry.manifest) : undefined
    const dependencies: Array<Edge> = []
    const isThirdOfItsNode = index >= 2 && members[index - 2]?.node === node
    for (const { id, name, range, dev, line, file: declaredIn } of (!isThirdOfItsNode && node.dependencies) || []) {
      const location =
        line === undefined
          ? undefined
          : { file: declaredIn === undefined ? (manifest ?? file) : beside(declaredIn), line }
      for (const to of indices.get(id) ?? []) dependencies.push({ to, name, range, dev, location })
    }
    return {
      kind: entry.kind === "project" || entry.kind === "package" ? entry.kind : "other",
      ecosystem: "ecosystem" in entry ? entry.ecosystem : undefined,
      name: entry.name.slice(0, longestName),
      version: "version" in entry ? entry.version?.slice(0, longestName) : undefined,
      location: { file: node.file === undefined ? file : beside(node.file), line: node.line ?? null },
      manifest,
      dependencies,
      direct: node.direct,
      dev: node.dev,
      qualifiers: node.qualifiers,
      digests: node.digests,
      licenses: node.licenses,
    }
  })
  return { file, format, components }
}

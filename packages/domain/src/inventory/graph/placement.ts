import type { PackageRef } from "../../packages/ecosystem.ts"
import { type DependencyGraph, type Location, labelOf } from "./graph.ts"
import { maxVia, reachOf } from "./reach.ts"

/** Where a release stands in the scanned projects. Null is "the files do not say". */
export interface Placement {
  /** True if any project asks for it itself. */
  readonly direct: boolean | null
  /** True only if every path to it, in every file, is for development. */
  readonly dev: boolean | null
  /** The direct dependencies that bring it, as `name@version`, itself included. Empty if the files do not say. */
  readonly via: ReadonlyArray<string>
  /** Its entries, and after them the lines of manifests that declare it. */
  readonly locations: ReadonlyArray<Location>
}

interface Occurrence extends Pick<Placement, "direct" | "dev" | "via"> {
  readonly entry: Location
  readonly declarations: ReadonlyArray<Location>
}

const keyOf = (file: string, ecosystem: string, name: string, version = ""): string =>
  `${file}\0${ecosystem}\0${name}\0${version}`

const append = <Key, Value>(lists: Map<Key, Array<Value>>, key: Key, value: Value): void => {
  const list = lists.get(key)
  if (list === undefined) lists.set(key, [value])
  else list.push(value)
}

const occurrencesIn = (graphs: ReadonlyArray<DependencyGraph>): ReadonlyMap<string, ReadonlyArray<Occurrence>> => {
  const occurrences = new Map<string, Array<Occurrence>>()
  for (const graph of graphs) {
    const { file, components } = graph
    const labels = components.map(labelOf)
    const declarations = new Map<number, Array<Location>>()
    for (const { kind, dependencies } of components) {
      if (kind === "project")
        for (const { to, location } of dependencies) if (location) append(declarations, to, location)
    }
    reachOf(graph).forEach(({ direct, dev, via }, index) => {
      const component = components[index]
      if (component?.ecosystem === undefined || component.kind === "project") return
      append(occurrences, keyOf(file, component.ecosystem, component.name, component.version), {
        direct,
        dev,
        via: via.map((bringer) => labels[bringer] ?? ""),
        entry: component.location,
        declarations: declarations.get(index) ?? [],
      })
    })
  }
  return occurrences
}

/** `decisive` if any says so. Otherwise one that does not know leaves the whole unknown. */
const combine = (answers: ReadonlyArray<boolean | null>, decisive: boolean): boolean | null =>
  answers.includes(decisive) ? decisive : answers.length === 0 || answers.includes(null) ? null : !decisive

const distinctLocations = (locations: ReadonlyArray<Location>): ReadonlyArray<Location> => [
  ...new Map(locations.map((location) => [`${location.line} ${location.file}`, location])).values(),
]

const merge = (found: ReadonlyArray<Occurrence>): Placement => {
  const only = found[0]
  if (only !== undefined && found.length === 1 && only.declarations.length === 0) {
    const via = only.via.length < 2 ? only.via : [...new Set(only.via)]
    return { direct: only.direct, dev: only.dev, via, locations: [only.entry] }
  }
  const [directness, scopes] = [found.map(({ direct }) => direct), found.map(({ dev }) => dev)]
  return {
    direct: combine(directness, true),
    dev: combine(scopes, false),
    via: [...new Set(found.flatMap(({ via }) => via))].slice(0, maxVia),
    locations: distinctLocations([...found.map(({ entry }) => entry), ...found.flatMap((each) => each.declarations)]),
  }
}

/** Walks the graphs once, and then tells where a release stands in the given files. */
export const placementsIn = (graphs: ReadonlyArray<DependencyGraph>) => {
  const occurrences = occurrencesIn(graphs)
  return ({ ecosystem, name, version }: PackageRef, files: ReadonlyArray<string>): Placement => {
    const inFile = (file: string): ReadonlyArray<Occurrence> =>
      occurrences.get(keyOf(file, ecosystem, name, version)) ?? [
        { direct: null, dev: null, via: [], entry: { file, line: null }, declarations: [] },
      ]
    const only = files.length === 1 ? files[0] : undefined
    return merge(only === undefined ? files.flatMap(inFile) : inFile(only))
  }
}

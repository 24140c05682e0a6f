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

/** Of each kind, in one file. A file may repeat an entry without end, and each of its results would list them all. */
const maxLocations = 100

/** What one file says of a release, over all its entries for it. */
interface Standing {
  direct: boolean | null
  dev: boolean | null
  readonly via: Array<string>
  readonly entries: Array<Location>
  readonly declarations: Array<Location>
}

/** `decisive` if either says so. Otherwise one that does not know leaves the whole unknown. */
const combine = (a: boolean | null, b: boolean | null, decisive: boolean): boolean | null =>
  a === decisive || b === decisive ? decisive : a === null || b === null ? null : !decisive

const addLocation = (locations: Array<Location>, location: Location): void => {
  const isKnown = ({ file, line }: Location): boolean => line === location.line && file === location.file
  if (locations.length < maxLocations && !locations.some(isKnown)) locations.push(location)
}

const keyOf = (ecosystem: string, name: string, version = ""): string => `${ecosystem}\0${name}\0${version}`

const standingsIn = (graph: DependencyGraph): ReadonlyMap<string, Standing> => {
  const { components } = graph
  const labels = components.map(labelOf)
  const standings = new Map<string, Standing>()
  const ofComponents = reachOf(graph).map(({ direct, dev, via }, index) => {
    const component = components[index]
    if (component?.ecosystem === undefined || component.kind === "project") return undefined
    const key = keyOf(component.ecosystem, component.name, component.version)
    const standing = standings.get(key) ?? { direct, dev, via: [], entries: [], declarations: [] }
    standings.set(key, standing)
    standing.direct = combine(standing.direct, direct, true)
    standing.dev = combine(standing.dev, dev, false)
    for (let rank = 0; rank < via.length && standing.via.length < maxVia; rank++) {
      const label = labels[via[rank] ?? 0] ?? ""
      if (!standing.via.includes(label)) standing.via.push(label)
    }
    addLocation(standing.entries, component.location)
    return standing
  })
  for (const { dependencies } of components.filter(({ kind }) => kind === "project")) {
    for (const { to, location } of dependencies) {
      const declarations = ofComponents[to]?.declarations
      if (location !== undefined && declarations !== undefined) addLocation(declarations, location)
    }
  }
  return standings
}

const merge = (found: ReadonlyArray<Standing>): Placement => {
  const first = found[0]
  if (first === undefined) return { direct: null, dev: null, via: [], locations: [] }
  if (found.length === 1 && first.declarations.length === 0) {
    return { direct: first.direct, dev: first.dev, via: first.via, locations: first.entries }
  }
  const locations = [...found.flatMap(({ entries }) => entries), ...found.flatMap(({ declarations }) => declarations)]
  return {
    direct: found.reduce((direct, each) => combine(direct, each.direct, true), first.direct),
    dev: found.reduce((dev, each) => combine(dev, each.dev, false), first.dev),
    via: [...new Set(found.flatMap(({ via }) => via))].slice(0, maxVia),
    locations: [...new Map(locations.map((location) => [`${location.line} ${location.file}`, location])).values()],
  }
}

/** Walks the graphs once, and then tells where a release stands in the given files. */
export const placementsIn = (graphs: ReadonlyArray<DependencyGraph>) => {
  const byFile = new Map(graphs.map((graph) => [graph.file, standingsIn(graph)]))
  return ({ ecosystem, name, version }: PackageRef, files: ReadonlyArray<string>): Placement =>
    merge(
      files.map(
        (file) =>
          byFile.get(file)?.get(keyOf(ecosystem, name, version)) ?? {
            direct: null,
            dev: null,
            via: [],
            entries: [{ file, line: null }],
            declarations: [],
          },
      ),
    )
}

import type { Component, DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import { reachOf } from "@glacis/domain/inventory/graph/reach"
import type { ScanReport, ScanResult } from "@glacis/domain/inventory/scan"

/** A component of the whole product. */
export interface Part {
  readonly component: Component
  /** The scanned file that holds it. */
  readonly file: string
  readonly result: ScanResult | undefined
  readonly direct: boolean | null
  readonly dev: boolean | null
  /** Undefined where the file does not say what it needs. */
  needs: ReadonlyArray<Part> | undefined
}

const keyOf = (file: string, ecosystem = "", name: string, version = ""): string =>
  [file, ecosystem, name, version].join("\0")

const partsOfGraph = (graph: DependencyGraph, results: ReadonlyMap<string, ScanResult>): ReadonlyArray<Part> => {
  const { file, components } = graph
  const reach = reachOf(graph)
  const parts = components.map((component, index): Part => {
    const { direct = null, dev = null } = reach[index] ?? {}
    const { kind, ecosystem, name, version } = component
    const result = kind === "project" ? undefined : results.get(keyOf(file, ecosystem, name, version))
    return { component, file, result, direct, dev, needs: undefined }
  })
  const hasEdges = components.some(({ kind, dependencies }) => kind !== "project" && dependencies.length > 0)
  for (const part of parts) {
    const { kind, dependencies } = part.component
    if (hasEdges || kind === "project") part.needs = dependencies.flatMap(({ to }) => parts[to] ?? [])
  }
  return parts
}

/** A host may hand over results without the graphs that they came from. */
const loosePart = (result: ScanResult): Part => {
  const { ecosystem, package: name, version, direct, dev } = result
  const [file = ""] = result.files
  const component = {
    kind: "package",
    ecosystem,
    name,
    version,
    location: { file, line: null },
    dependencies: [],
  } as const
  return { component, file, result, direct, dev, needs: undefined }
}

/** Real graphs settle in a few rounds. One that takes more is left unmerged, which is longer but as true. */
const maxRounds = 40

/**
 * A release that is installed in several places is one part, unless its copies differ in scope or, at any depth, in
 * what they need. Merging those would invent paths. Gives the part that stands for each.
 */
const mergeTwins = (parts: ReadonlyArray<Part>): ReadonlyMap<Part, Part> => {
  const groupBy = (signatureOf: (part: Part, index: number) => string) => {
    const firsts = new Map<string, number>()
    const groups = new Map<Part, number>()
    parts.forEach((part, index) => {
      const signature = signatureOf(part, index)
      if (!firsts.has(signature)) firsts.set(signature, index)
      groups.set(part, firsts.get(signature) ?? index)
    })
    return { groups, count: firsts.size }
  }
  let now = groupBy(({ component: { kind, ecosystem, name, version, qualifiers }, result, dev }, index) =>
    kind === "package" ? JSON.stringify([ecosystem, name, version, qualifiers, dev, result?.files]) : String(index),
  )
  for (let round = 0; round < maxRounds; round++) {
    const { groups, count } = now
    now = groupBy(
      (part) => `${groups.get(part)} ${part.needs && [...new Set(part.needs.map((to) => groups.get(to)))].sort()}`,
    )
    if (now.count === count) return new Map(parts.map((part) => [part, parts[groups.get(part) ?? -1] ?? part]))
  }
  return new Map(parts.map((part) => [part, part]))
}

export interface ProductGraph {
  /** The one project that was scanned. With several, or with none, the product has no entry in any file. */
  readonly root: Part | undefined
  readonly rootNeeds: ReadonlyArray<Part>
  readonly parts: ReadonlyArray<Part>
}

/** Joins the graphs of all the scanned files under one root. */
export const productGraph = ({ graphs, results, summary }: ScanReport): ProductGraph => {
  const byEntry = new Map(
    results.flatMap((result) =>
      result.files.map((file) => [keyOf(file, result.ecosystem, result.package, result.version), result] as const),
    ),
  )
  const inGraphs = graphs.flatMap((graph) => partsOfGraph(graph, byEntry))
  const placed = new Set(inGraphs.map(({ result }) => result))
  // What `--prod` kept from the report must not look as if it had no findings.
  const isLeftOut = ({ dev, result }: Part): boolean => summary.dev_left_out !== undefined && dev === true && !result
  const all = [
    ...inGraphs.filter((part) => !isLeftOut(part)),
    ...results.filter((result) => !placed.has(result)).map(loosePart),
  ]
  const standIns = mergeTwins(all)
  const merged = (parts: ReadonlyArray<Part>): ReadonlyArray<Part> => [
    ...new Set(parts.flatMap((part) => standIns.get(part) ?? [])),
  ]

  const projects = all.filter(({ component }) => component.kind === "project")
  const root = graphs.length === 1 ? projects[0] : undefined
  const askedFor = new Set(projects.flatMap(({ needs = [] }) => needs))
  const unclaimed = all.filter((part) => part.direct && !askedFor.has(part))
  const rootNeeds = merged([...(root?.needs ?? []), ...projects, ...unclaimed]).filter((part) => part !== root)
  const parts = merged(all).filter((part) => part !== root)
  for (const part of parts) part.needs &&= merged(part.needs)
  return { root, rootNeeds, parts }
}

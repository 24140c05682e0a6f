import { Array as Arrays } from "effect"
import { type Component, type DependencyGraph, labelOf } from "../graph/graph.ts"
import { releaseLabel } from "./entry.ts"
import type { ToDoEntry, ToDoList } from "./to-do-view.ts"

/** Each costs a walk of its graph. Past this many direct dependencies, entries keep `via` alone. */
const mostWalks = 200

const longestPath = 32

interface Reached {
  readonly component: Component
  readonly graph: DependencyGraph
  readonly depth: number
  readonly parent?: Reached
}

/** Breadth first, so that each release is reached by a shortest path. */
const walkFrom = (starts: ReadonlyArray<Reached>): ReadonlyMap<string, Reached> => {
  const [queue, seen, reached] = [[...starts], new Set<Component>(), new Map<string, Reached>()]
  for (const step of queue) {
    const { component, graph, depth } = step
    if (!reached.has(labelOf(component))) reached.set(labelOf(component), step)
    for (const { to } of depth < longestPath ? component.dependencies : []) {
      const next = graph.components[to]
      if (next === undefined || next.kind === "project" || seen.has(next)) continue
      seen.add(next)
      queue.push({ component: next, graph, depth: depth + 1, parent: step })
    }
  }
  return reached
}

const labelsDownTo = (step: Reached | undefined): ReadonlyArray<string> =>
  step === undefined ? [] : [...labelsDownTo(step.parent), labelOf(step.component)]

/** Gives each entry its path: in a group from that group's dependency, and elsewhere from the first that brings it. */
export const withPaths = (list: ToDoList, graphs: ReadonlyArray<DependencyGraph>): ToDoList => {
  const starts = new Map<string, Array<Reached>>()
  for (const graph of graphs) {
    for (const component of graph.components) {
      const same = starts.get(labelOf(component)) ?? []
      starts.set(labelOf(component), same)
      same.push({ component, graph, depth: 1 })
    }
  }
  const walks = new Map<string, ReadonlyMap<string, Reached>>()
  const traced = (entry: ToDoEntry, from = entry.direct ? undefined : entry.via[0]): ToDoEntry => {
    if (from === undefined) return entry
    if (!walks.has(from) && walks.size < mostWalks) walks.set(from, walkFrom(starts.get(from) ?? []))
    const path = labelsDownTo(walks.get(from)?.get(releaseLabel(entry)))
    return path.length > 1 ? { ...entry, path } : entry
  }
  return {
    ...list,
    stops: list.stops.map((entry) => traced(entry)),
    notices: list.notices.map((entry) => traced(entry)),
    groups: list.groups.map((group) => ({
      ...group,
      packages: Arrays.map(group.packages, (entry) => traced(entry, releaseLabel(group))),
    })),
  }
}

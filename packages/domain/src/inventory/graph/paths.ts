import type { Component, DependencyGraph, Edge } from "./graph.ts"

export interface Step {
  readonly component: Component
  /** The edge that leads to it from the step before. The first step has none. */
  readonly edge?: Edge
}

/** From a project to a package. Where the file names no project, it starts as high up as the file goes. */
export type Path = ReadonlyArray<Step>

export interface Paths {
  /** Shortest first. */
  readonly paths: ReadonlyArray<Path>
  /** Some were left out. */
  readonly hasMore: boolean
}

/** The end of a path, from `index` down to the target. */
interface Tail {
  readonly index: number
  readonly length: number
  readonly next?: { readonly edge: Edge; readonly tail: Tail }
}

/** Checking a path for a cycle costs its length, so only this much of it is checked. Real cycles are far shorter. */
const longestCycle = 64

const passes = (tail: Tail, index: number): boolean => {
  let step: Tail | undefined = tail
  for (let left = longestCycle; step !== undefined && left > 0; step = step.next?.tail, left--) {
    if (step.index === index) return true
  }
  return false
}

/**
 * At most `most` paths to the components that `isTarget` picks, none of which visits a component twice. The search goes
 * upwards and passes each component at most `most + 1` times, however many paths there are.
 */
export const pathsTo = (
  { components }: DependencyGraph,
  isTarget: (component: Component) => boolean,
  most: number,
): Paths => {
  const parents = components.map((): Array<{ readonly from: number; readonly edge: Edge }> => [])
  components.forEach(({ dependencies }, from) => {
    for (const edge of dependencies) parents[edge.to]?.push({ from, edge })
  })
  const toPath = (top: Tail): Path | undefined => {
    const [steps, seen]: [Array<Step>, Set<number>] = [[], new Set()]
    for (let at: { edge?: Edge; tail: Tail } | undefined = { tail: top }; at !== undefined; at = at.tail.next) {
      const component = components[at.tail.index]
      if (component !== undefined) steps.push({ component, ...(at.edge && { edge: at.edge }) })
      seen.add(at.tail.index)
    }
    return seen.size === top.length ? steps : undefined
  }
  const visits = new Uint32Array(components.length)
  const queue: Array<Tail> = components.flatMap((component, index) =>
    isTarget(component) ? [{ index, length: 1 }] : [],
  )
  const paths: Array<Path> = []
  for (const tail of queue) {
    const component = components[tail.index]
    const above = component?.kind === "project" ? [] : (parents[tail.index] ?? [])
    const isAskedFor = component?.direct === true && !above.some(({ from }) => components[from]?.kind === "project")
    const path = above.length === 0 || isAskedFor ? toPath(tail) : undefined
    if (path !== undefined && paths.push(path) > most) return { paths: paths.slice(0, most), hasMore: true }
    for (const { from, edge } of above) {
      const count = visits[from] ?? 0
      if (count > most || passes(tail, from)) continue
      visits[from] = count + 1
      queue.push({ index: from, length: tail.length + 1, next: { edge, tail } })
    }
  }
  return { paths, hasMore: false }
}

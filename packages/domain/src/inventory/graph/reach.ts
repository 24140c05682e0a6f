import { compareText } from "../../kernel/text.ts"
import { type DependencyGraph, type Edge, labelOf } from "./graph.ts"

/** How a graph's projects come to have one component. Null is "the file does not say". */
export interface Reach {
  readonly direct: boolean | null
  readonly dev: boolean | null
  /** The indices of the direct dependencies that bring it, production first. A direct dependency brings itself. */
  readonly via: ReadonlyArray<number>
}

/** Without a limit, the lists of a graph with many direct dependencies would grow with the square of its size. */
export const maxVia = 100

type Components = DependencyGraph["components"]

const indicesWhere = (components: Components, holds: (component: Components[number], index: number) => boolean) => {
  const indices: Array<number> = []
  components.forEach((component, index) => {
    if (holds(component, index)) indices.push(index)
  })
  return indices
}

/** Marks `pending` and all that they lead to. */
const spread = (components: Components, pending: Array<number>, follows: (edge: Edge) => boolean): Uint8Array => {
  const marks = new Uint8Array(components.length)
  for (const index of pending) marks[index] = 1
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    for (const edge of components[index]?.dependencies ?? []) {
      if (marks[edge.to] === 1 || !follows(edge)) continue
      marks[edge.to] = 1
      pending.push(edge.to)
    }
  }
  return marks
}

/**
 * Development scope excuses findings, so doubt counts against it. A path for production outweighs the file's own mark,
 * and a component that nothing accounts for passes its doubt on to its dependencies.
 */
const scopesOf = (components: Components): ReadonlyArray<boolean | null> => {
  const from = (holds: Parameters<typeof indicesWhere>[1], follows: (edge: Edge) => boolean) =>
    spread(components, indicesWhere(components, holds), follows)
  const inProduction = from(
    ({ kind, dev }) => kind === "project" || dev === false,
    ({ dev }) => dev === undefined || dev === false,
  )
  // Where the file marks every entry, as npm does, nothing is in doubt.
  if (components.every(({ kind, dev }) => kind === "project" || dev !== undefined))
    return components.map((_, index) => inProduction[index] === 0)
  const accountedFor = from(
    ({ kind, dev }) => kind === "project" || dev !== undefined,
    () => true,
  )
  const maybeInProduction = from(
    (_, index) => inProduction[index] === 1 || accountedFor[index] === 0,
    ({ dev, to }) => dev !== true && components[to]?.dev !== true,
  )
  return components.map((_, index) =>
    inProduction[index] === 1 ? false : maybeInProduction[index] === 1 ? null : true,
  )
}

const directnessOf = (components: Components): ReadonlyArray<boolean | null> => {
  const projects = indicesWhere(components, ({ kind }) => kind === "project")
  const asked = new Set(projects.flatMap((index) => components[index]?.dependencies.map(({ to }) => to) ?? []))
  const reached = spread(components, projects, () => true)
  return components.map(({ kind, direct }, index) =>
    kind === "project" ? false : asked.has(index) || (direct ?? (reached[index] === 1 ? false : null)),
  )
}

/** A walk stops at a full list, since the lists of all that lies beyond it are full too. */
const bringersOf = (components: Components, directs: ReadonlyArray<number>): ReadonlyArray<ReadonlyArray<number>> => {
  const lists = components.map((): Array<number> => [])
  const lastWalk = new Int32Array(components.length).fill(-1)
  for (const direct of directs) {
    lastWalk[direct] = direct
    const pending = [direct]
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      const list = lists[index]
      const component = components[index]
      if (list === undefined || component === undefined || component.kind === "project") continue
      if (list.length >= maxVia) {
        if (index === direct) list[maxVia - 1] = direct
        continue
      }
      list.push(direct)
      for (const { to } of component.dependencies) {
        if (lastWalk[to] === direct) continue
        lastWalk[to] = direct
        pending.push(to)
      }
    }
  }
  return lists
}

/** One answer for each component, in their order. It takes at most `maxVia` visits of each edge. */
export const reachOf = ({ components }: DependencyGraph): ReadonlyArray<Reach> => {
  const scopes = scopesOf(components)
  const directness = directnessOf(components)
  const directs = components
    .flatMap((component, index) => (directness[index] ? [{ index, label: labelOf(component) }] : []))
    .sort(
      (a, b) => Number(scopes[a.index] === true) - Number(scopes[b.index] === true) || compareText(a.label, b.label),
    )
  const bringers = bringersOf(
    components,
    directs.map(({ index }) => index),
  )
  return components.map((_, index) => ({
    direct: directness[index] ?? null,
    dev: scopes[index] ?? null,
    via: bringers[index] ?? [],
  }))
}

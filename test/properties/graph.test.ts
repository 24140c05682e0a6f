import { pathsTo } from "@glacis/domain/inventory/graph/paths"
import { placementsIn } from "@glacis/domain/inventory/graph/placement"
import { reachOf } from "@glacis/domain/inventory/graph/reach"
import fc from "fast-check"
import { expect, it } from "vitest"

const { constantFrom: oneOf, record, array } = fc

const toGraph = (components, file = "lock") => ({
  file,
  format: "test",
  components: components.map((component, index) => ({
    kind: "package",
    ecosystem: "npm",
    name: `p${index}`,
    version: "1",
    location: { file, line: index + 1 },
    dependencies: [],
    ...component,
  })),
})

const graphsWith = (mark) =>
  fc.integer({ min: 1, max: 7 }).chain((size) => {
    const edge = record({ to: fc.nat(size - 1), dev: oneOf(undefined, undefined, false, true, true, null) })
    const component = record({
      kind: oneOf("project", "package", "package", "package", "other"),
      dependencies: array(edge, { maxLength: 3 }),
      dev: mark,
      direct: mark,
    })
    return array(component, { minLength: size, maxLength: size }).map((components) => toGraph(components))
  })
const unmarked = graphsWith(fc.constant(undefined))
const marked = graphsWith(oneOf(undefined, undefined, undefined, true, false))

/** Every way down from a component that passes no project and no component twice, as lists of edges. */
const waysFrom = (graph, from, seen = [from]) => [
  [],
  ...graph.components[from].dependencies
    .filter(({ to }) => !seen.includes(to) && graph.components[to].kind !== "project")
    .flatMap((edge) => waysFrom(graph, edge.to, [...seen, edge.to]).map((rest) => [edge, ...rest])),
]
const indicesOf = ({ components }, holds) => components.flatMap((component, index) => (holds(component) ? index : []))
const projectsOf = (graph) => indicesOf(graph, ({ kind }) => kind === "project")
const packagesOf = (graph) => indicesOf(graph, ({ kind }) => kind !== "project")
const waysTo = (graph, target) =>
  projectsOf(graph).flatMap((project) => waysFrom(graph, project).filter((way) => way.at(-1)?.to === target))
const isForProduction = (way) => way.every(({ dev }) => dev === undefined || dev === false)

const law = (name, arbitraries, holds) =>
  it(name, () => fc.assert(fc.property(...arbitraries, holds), { numRuns: 300 }))

law("dev is false just if a path is for production, and true only if all are for development", [unmarked], (graph) => {
  const reach = reachOf(graph)
  const isWhole = packagesOf(graph).every((index) => waysTo(graph, index).length > 0)
  for (const index of packagesOf(graph)) {
    const ways = waysTo(graph, index)
    const isForDevelopment = ways.length > 0 && ways.every((way) => way.some(({ dev }) => dev === true))
    expect(reach[index].dev === false).toBe(ways.some(isForProduction))
    if (isWhole || !isForDevelopment) expect(reach[index].dev === true).toBe(isForDevelopment)
  }
})

law("no mark hides a path for production, and what production needs is for production", [marked], (graph) => {
  const reach = reachOf(graph)
  for (const index of packagesOf(graph)) {
    const { dev, dependencies } = graph.components[index]
    if (dev === false || waysTo(graph, index).some(isForProduction)) expect(reach[index].dev).toBe(false)
    for (const { to } of dependencies.filter((edge) => edge.dev !== true && graph.components[edge.to].dev !== true))
      if (reach[index].dev !== true) expect(reach[to].dev).not.toBe(true)
  }
})

law("direct is a path of one edge, and via is where the paths start", [unmarked], (graph) => {
  const reach = reachOf(graph)
  for (const index of packagesOf(graph)) {
    const ways = waysTo(graph, index)
    expect(reach[index].direct).toBe(ways.length === 0 ? null : ways.some((way) => way.length === 1))
    expect(reach[index].via.toSorted()).toEqual([...new Set(ways.map(([first]) => first.to))].sort())
  }
})

law("neither the order of the entries nor being stored changes an answer", [marked], (graph) => {
  const last = graph.components.length - 1
  const components = graph.components.toReversed().map((component) => ({
    ...component,
    dependencies: component.dependencies.toReversed().map((edge) => ({ ...edge, to: last - edge.to })),
  }))
  const [before, after] = [graph, JSON.parse(JSON.stringify({ ...graph, components }))].map((each) =>
    placementsIn([each]),
  )
  for (const component of graph.components) expect(after(component, ["lock"])).toEqual(before(component, ["lock"]))
})

law("over two files, dev needs both and direct needs one", [marked, marked], (a, other) => {
  const placementOf = placementsIn([a, toGraph(other.components, "other")])
  const [one, two, both] = [["lock"], ["other"], ["lock", "other"]].map((files) => placementOf(a.components[0], files))
  expect(both.dev === true).toBe(one.dev === true && two.dev === true)
  expect(both.dev === false).toBe(one.dev === false || two.dev === false)
  expect(both.direct === true).toBe(one.direct === true || two.direct === true)
  expect(both.direct === false).toBe(one.direct === false && two.direct === false)
})

law(
  "paths are real, distinct and shortest first, and none is left out unsaid",
  [unmarked, oneOf(1, 2, 500)],
  (graph, most) => {
    for (const index of packagesOf(graph)) {
      const { paths, hasMore } = pathsTo(graph, (component) => component === graph.components[index], most)
      for (const path of paths) {
        expect(path.at(-1).component).toBe(graph.components[index])
        expect(new Set(path.map(({ component }) => component)).size).toBe(path.length)
        for (const [rank, { component, edge }] of path.slice(1).entries()) {
          expect(path[rank].component.dependencies).toContain(edge)
          expect(graph.components[edge.to]).toBe(component)
        }
      }
      const lengths = paths.map(({ length }) => length)
      expect(lengths).toEqual(lengths.toSorted())
      expect(paths.length).toBeLessThanOrEqual(most)
      const ways = waysTo(graph, index)
      if (ways.length > 0) expect(lengths[0] - 1).toBeLessThanOrEqual(Math.min(...ways.map(({ length }) => length)))
      if (!hasMore) expect(paths.filter(([{ component }]) => component.kind === "project")).toHaveLength(ways.length)
    }
  },
)

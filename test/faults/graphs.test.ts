import { readLockfileWithCompanions } from "@glacis/adapters-formats/inventory/read-lockfile"
import { pathsTo } from "@glacis/domain/inventory/graph/paths"
import { placementsIn } from "@glacis/domain/inventory/graph/placement"
import { maxVia, reachOf } from "@glacis/domain/inventory/graph/reach"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { projects } from "../support/projects.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { crashWords, faultsOf } from "./support/survive.ts"

/** Reads the first of the files. */
const read = (texts) => {
  const open = (path) => Effect.succeed(path in texts ? Buffer.from(texts[path]) : undefined)
  const [[path, text]] = Object.entries(texts)
  return Effect.runSync(
    Effect.result(readLockfileWithCompanions(path, Buffer.from(text), open, () => Effect.succeed([]))),
  )
}

it.each(projects)("%s gives a sound graph or a cause, whichever of its files is damaged", (_, texts) => {
  const whole = read(texts).success.entries.length
  for (const [rank, [path, text]] of Object.entries(texts).entries()) {
    const inputs = [...mutants([text], 40), ...swollen([text], 5, 19_000)]
    const faults = faultsOf(inputs, (input) => {
      const { success, failure } = read({ ...texts, [path]: input })
      expect(failure?.detail ?? "").not.toMatch(crashWords)
      if (rank > 0 && path !== "go.sum") expect(success.entries).toHaveLength(whole)
      if (success === undefined) return
      const { components, file } = success.graph
      const placementOf = placementsIn([success.graph])
      for (const component of components) {
        expect(component.dependencies.filter(({ to }) => components[to] === undefined)).toEqual([])
        expect(placementOf(component, [file]).locations).not.toEqual([])
      }
    })
    expect(faults).toEqual([])
  }
})

it("refuses a small file whose shared names would make too many edges", () => {
  const specs = `${"    a (1.0)\n".repeat(64)}${"      a\n".repeat(20_000)}`
  expect(read({ "Gemfile.lock": `GEM\n  specs:\n${specs}` }).failure.detail).toContain("limit of 1,000,000 edges")
})

it("walks 100,000 components in a cycle that has more paths than there are atoms", () => {
  const size = 100_000
  const directs = Array.from({ length: 2 * maxVia }, (_, index) => ({ to: index + 1, dev: true }))
  const next = (index, step) => ({ to: 1 + ((index - 1 + step) % (size - 1)) })
  const graph = {
    components: Array.from({ length: size }, (_, index) =>
      index === 0 ? { kind: "project", dependencies: directs } : { dependencies: [next(index, 1), next(index, 2)] },
    ).map((component, index) => ({ name: `p${index}`, ...component })),
  }
  const reach = reachOf(graph)
  expect(reach.at(-1)).toMatchObject({ direct: false, dev: true, via: { length: maxVia } })
  expect(directs.filter(({ to }) => !reach[to].via.includes(to))).toEqual([])
  expect(pathsTo(graph, ({ name }) => name === "p99999", 3)).toMatchObject({ paths: { length: 3 }, hasMore: true })
})

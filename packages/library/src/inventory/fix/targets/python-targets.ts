import { existsSync } from "node:fs"
import { tmpdir } from "node:os"
import { posix, resolve } from "node:path"
import { declarationsIn, withRaisedRanges } from "@glacis/adapters-formats/inventory/fix/declarations"
import { oldestPython, withUvOverride } from "@glacis/adapters-formats/inventory/fix/python-manifests"
import { rangeSyntaxes } from "@glacis/adapters-formats/inventory/fix/ranges"
import { indexOptionsIn } from "@glacis/adapters-formats/inventory/python/requirement-lines"
import { poetry, uv } from "@glacis/adapters-installers/fix/python-renewers"
import type { Renewer } from "@glacis/adapters-installers/fix/renewal"
import { runQuietly } from "@glacis/adapters-installers/fix/run-quietly"
import { toTree } from "@glacis/domain/inventory/fix/from-graph"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import { distinct } from "@glacis/domain/kernel/lenient"
import { Effect } from "effect"
import { proxiedCatalogue } from "../catalogues.ts"
import { textOf } from "../project-files.ts"
import type { Opening, OpenTarget, Target } from "../target.ts"
import { beside, lockedProject, type Overrides, typedIn } from "./locked-project.ts"

const ranges = rangeSyntaxes.PyPI

const open = Effect.fnUntraced(function* (
  graph: DependencyGraph,
  opening: Opening,
  renewer: Renewer,
  overrides?: Overrides,
) {
  const place = { command: [renewer.program, "lock"], folder: posix.dirname(graph.file) }
  const { catalogue, unguardable } = yield* proxiedCatalogue("PyPI", opening, place)
  const layout = { ecosystem: "PyPI", renewer, rootFiles: ["pyproject.toml"], overrides, unguardable } as const
  const target = lockedProject(graph, layout)
  const runtime = oldestPython(textOf(beside(graph, "pyproject.toml")))
  return { ...target, catalogue, project: { ...target.project, runtime } }
})

export const openPoetry: OpenTarget = (graph, opening) => open(graph, opening, poetry)

export const openUv: OpenTarget = (graph, opening) => {
  const rangeFor = (version: string): string => `>=${version},<${Number.parseInt(version, 10) + 1}`
  return open(graph, opening, uv, {
    file: beside(graph, "pyproject.toml"),
    rangeFor,
    // One override holds for every package that asks.
    add: (text, { name, to }) =>
      text.includes(`"${name}${rangeFor(to)}"`) ? text : withUvOverride(text, name + rangeFor(to)),
  })
}

/** A list of requirements does not say which Python it is for, so that is the project's, or else this machine's. */
const pythonFor = Effect.fnUntraced(function* (graph: DependencyGraph) {
  const asked = runQuietly({ command: ["python3", "--version"], variables: {} }, tmpdir())
  const told =
    textOf(beside(graph, ".python-version")) ||
    oldestPython(textOf(beside(graph, "pyproject.toml"))) ||
    (yield* Effect.orElseSucceed(asked, () => ""))
  return /\d+\.\d+(\.\d+)?/.exec(told)?.[0]
})

/** The file that pip-compile or uv made a list from, whose ranges would undo a change at the next run. */
const sourceOf = (list: string): string => list.replace(/\.txt$/, ".in")

export const openRequirements: OpenTarget = Effect.fnUntraced(function* (graph, opening) {
  const lists = distinct([graph.file, ...graph.components.map(({ location }) => location.file)])
  const texts = lists.map(textOf)
  const { catalogue } = yield* proxiedCatalogue("PyPI", opening, {
    command: ["pip", "install", "-r", resolve(graph.file)],
    folder: posix.dirname(graph.file),
    mainIndex: texts.map((text) => indexOptionsIn(text).main).find(Boolean),
  })
  const inLists = declarationsIn(textOf, [], ranges)
  const tree = toTree(graph, {
    ...inLists,
    ofDependency: (link, file) => {
      const declared = distinct([file, ...lists, sourceOf(file)])
        .flatMap((each) => inLists.ofDependency(link, each))
        .filter((each) => each.declared)
      return declared.length > 0 ? declared : [link]
    },
  })
  const isHashed = texts.some((text) => /^[^#\n]*--hash\b/m.test(text))
  const compiler = texts.some((text) => /^#.*uv pip compile/m.test(text)) ? ["uv", "pip", "compile"] : ["pip-compile"]
  const byHand: Target["byHand"] = ({ file, name, to }) => {
    const list = file.replace(/\.in$/, ".txt")
    if (!isHashed) return `pin ${name}==${to} in ${list}`
    if (/^#.*uv export/m.test(textOf(list)))
      return `${typedIn(".", uv.byHand({ name, from: to, to, kind: "refresh" }))}, and export ${list} again`
    const source = [sourceOf(list), beside(graph, "pyproject.toml")].find(existsSync)
    const flags = ["--generate-hashes", `--upgrade-package=${name}==${to}`, `--output-file=${list}`]
    return typedIn(".", source ? [...compiler, ...flags, source] : ["hashin", `${name}==${to}`, "-r", list])
  }
  return {
    project: { ecosystem: "PyPI", file: graph.file, tree, ranges, lacksEdges: true, runtime: yield* pythonFor(graph) },
    scanned: [graph.file],
    written: [],
    catalogue,
    editsFor: (change) => [{ file: change.file, apply: (text) => withRaisedRanges(text, change, ranges) }],
    byHand,
    obstacle: isHashed ? "it has hashes, which the tool that wrote them has to renew" : undefined,
  } satisfies Target
})

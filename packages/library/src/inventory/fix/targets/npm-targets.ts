import { tmpdir } from "node:os"
import { posix } from "node:path"
import {
  isBerryLock,
  withoutPnpmEntries,
  withoutYarnEntries,
} from "@glacis/adapters-formats/inventory/fix/lock-entries"
import { hasJsonMember, packageJsonSpans, withJsonMember } from "@glacis/adapters-formats/inventory/fix/package-json"
import { withPnpmOverride } from "@glacis/adapters-formats/inventory/fix/pnpm-workspace"
import { npm, pnpm, yarnBerry, yarnClassic } from "@glacis/adapters-installers/fix/npm-renewers"
import type { Renewer } from "@glacis/adapters-installers/fix/renewal"
import { runQuietly } from "@glacis/adapters-installers/fix/run-quietly"
import type { Change } from "@glacis/domain/inventory/fix/changes"
import { keyOf, type Release } from "@glacis/domain/inventory/fix/tree"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import { Effect } from "effect"
import { proxiedCatalogue } from "../catalogues.ts"
import { textOf } from "../project-files.ts"
import type { Opening, OpenTarget, Target } from "../target.ts"
import { beside, lockedProject, type Overrides } from "./locked-project.ts"

const rangeFor = (version: string): string => `^${version}`

const inPackageJson = (
  graph: DependencyGraph,
  pathFor: (change: Change, edge: Change["edges"][number], text: string) => ReadonlyArray<string>,
): Overrides => ({
  file: beside(graph, "package.json"),
  rangeFor,
  add: (text, change, edge) => withJsonMember(text, pathFor(change, edge, text), rangeFor(change.to)),
})

const open = Effect.fnUntraced(function* (
  graph: DependencyGraph,
  opening: Opening,
  renewer: Renewer,
  overrides: Overrides,
  shared: ReadonlyArray<string> = [],
) {
  const place = { command: [renewer.program, "install"], folder: posix.dirname(graph.file) }
  const { catalogue, unguardable } = yield* proxiedCatalogue("npm", opening, place)
  const rootFiles = ["package.json", ...shared] as const
  return { ...lockedProject(graph, { ecosystem: "npm", renewer, rootFiles, overrides, unguardable }), catalogue }
})

const unlocking = (target: Target, without: (text: string, release: Release) => string): Target => ({
  ...target,
  editsFor: (change) => [
    ...target.editsFor(change),
    { file: target.project.file, apply: (text) => without(text, { name: change.name, version: change.from }) },
  ],
})

export const openNpm: OpenTarget = (graph, opening) => {
  const overrides = inPackageJson(graph, ({ name, from }, { parent }, text) => {
    // npm refuses an override that would also apply to a dependency of the project itself.
    const isDirect = packageJsonSpans(text).some((span) => span.name === name && span.role === "dependency")
    return ["overrides", ...(isDirect && parent ? [parent.name] : []), `${name}@${from}`]
  })
  // npm keeps a yarn.lock beside its own up to date.
  return Effect.map(open(graph, opening, npm, overrides), (target) => ({
    ...target,
    written: [...target.written, beside(graph, "yarn.lock")],
  }))
}

/** pnpm reads its settings from pnpm-workspace.yaml since 10.5, and from package.json no longer since 11. */
const keepsOverridesInYaml = Effect.fnUntraced(function* (manifest: string) {
  if (hasJsonMember(manifest, ["pnpm", "overrides"]) || hasJsonMember(manifest, ["resolutions"])) return false
  const asked = runQuietly({ command: ["pnpm", "--version"], variables: {} }, tmpdir())
  const version =
    /"packageManager"\s*:\s*"pnpm@([\d.]+)/.exec(manifest)?.[1] ?? (yield* Effect.orElseSucceed(asked, () => "11.0"))
  const [major = 0, minor = 0] = (/^\d+\.\d+/m.exec(version)?.[0] ?? "").split(".").map(Number)
  return major > 10 || (major === 10 && minor >= 5)
})

const pnpmSelector = ({ name }: Change, { parent }: Change["edges"][number]): string =>
  parent ? `${keyOf(parent)}>${name}` : name

export const openPnpm: OpenTarget = Effect.fnUntraced(function* (graph, opening) {
  const overrides: Overrides = (yield* keepsOverridesInYaml(textOf(beside(graph, "package.json"))))
    ? {
        file: beside(graph, "pnpm-workspace.yaml"),
        rangeFor,
        add: (text, change, edge) => withPnpmOverride(text, pnpmSelector(change, edge), rangeFor(change.to)),
      }
    : inPackageJson(graph, (change, edge) => ["pnpm", "overrides", pnpmSelector(change, edge)])
  return unlocking(yield* open(graph, opening, pnpm, overrides, ["pnpm-workspace.yaml"]), withoutPnpmEntries)
})

export const openYarn: OpenTarget = Effect.fnUntraced(function* (graph, opening) {
  const isBerry = isBerryLock(textOf(graph.file))
  const overrides = inPackageJson(graph, ({ name }, { parent, range }) => [
    "resolutions",
    isBerry ? `${name}@npm:${range.replace(/^npm:/, "")}` : `**/${parent ? `${parent.name}/` : ""}${name}`,
  ])
  const target = yield* open(graph, opening, isBerry ? yarnBerry : yarnClassic, overrides, [".yarnrc.yml"])
  return unlocking(target, withoutYarnEntries)
})

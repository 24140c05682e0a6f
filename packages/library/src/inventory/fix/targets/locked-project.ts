import { existsSync } from "node:fs"
import { posix } from "node:path"
import { declarationsIn, withRaisedRanges } from "@glacis/adapters-formats/inventory/fix/declarations"
import { rangeSyntaxes } from "@glacis/adapters-formats/inventory/fix/ranges"
import type { Renewer } from "@glacis/adapters-installers/fix/renewal"
import { findProgram } from "@glacis/adapters-installers/launch/nested"
import type { Change } from "@glacis/domain/inventory/fix/changes"
import { toTree } from "@glacis/domain/inventory/fix/from-graph"
import type { FixableEcosystem } from "@glacis/domain/inventory/fix/project"
import { linksOf, releasesOf, withLinks } from "@glacis/domain/inventory/fix/tree"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import { textOf } from "../project-files.ts"
import type { Edit, Target } from "../target.ts"

export const beside = ({ file }: DependencyGraph, name: string): string => posix.join(posix.dirname(file), name)

const plainWord = /^[\w@%+=:,./-]+$/

export const typedIn = (folder: string, command: ReadonlyArray<string>): string => {
  const typed = (word: string): string => (plainWord.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)
  return `${folder === "." ? "" : `cd ${typed(folder)} && `}${command.map(typed).join(" ")}`
}

export const missingProgram = ({ program }: Renewer): string | undefined =>
  findProgram(process.env, program) === undefined ? `${program} is not installed` : undefined

export interface Overrides {
  readonly file: string
  readonly rangeFor: (version: string) => string
  readonly add: (text: string, change: Change, edge: Change["edges"][number]) => string
}

interface Layout {
  readonly ecosystem: FixableEcosystem
  readonly renewer: Renewer
  /** Beside the lockfile. The first is the manifest, and the others may hold ranges for a whole workspace. */
  readonly rootFiles: readonly [string, ...ReadonlyArray<string>]
  readonly overrides?: Overrides | undefined
  readonly unguardable?: ReadonlyArray<string>
}

/** What all projects share that have manifests with ranges, and a lockfile that a tool writes. */
export const lockedProject = (graph: DependencyGraph, layout: Layout): Omit<Target, "catalogue"> => {
  const { ecosystem, renewer, overrides, unguardable = [] } = layout
  const ranges = rangeSyntaxes[ecosystem]
  const rootFiles = layout.rootFiles.map((name) => beside(graph, name))
  const declarations = declarationsIn(textOf, rootFiles, ranges)
  const locked = toTree(graph, declarations)
  const constraints = [...releasesOf(locked).values()].flatMap(declarations.constraintsOn)
  const tree = withLinks(locked, undefined, [...linksOf(locked, undefined), ...constraints])
  const manifest = beside(graph, layout.rootFiles[0])
  const editsFor = (change: Change): ReadonlyArray<Edit> => {
    if (change.kind === "refresh") return []
    const added = (text: string): string =>
      change.edges.reduce(
        (each, edge) => (edge.declared?.isNew && overrides ? overrides.add(each, change, edge) : each),
        text,
      )
    return [{ file: change.file, apply: (text) => added(withRaisedRanges(text, change, ranges)) }]
  }
  return {
    project: { ecosystem, file: graph.file, tree, ranges, overrides },
    scanned: [graph.file],
    written: [...rootFiles, ...graph.components.flatMap(({ manifest }) => manifest ?? [])],
    editsFor,
    renewer,
    byHand: (change) => {
      const command = typedIn(posix.dirname(graph.file), renewer.byHand(change))
      const range = overrides?.rangeFor(change.to) ?? change.to
      return change.kind === "override"
        ? `override ${change.name} with ${range} in ${change.file}, then: ${command}`
        : command
    },
    obstacle: existsSync(manifest) ? (missingProgram(renewer) ?? unguardable[0]) : `${manifest} is missing`,
  }
}

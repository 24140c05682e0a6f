import { dirname, join, relative } from "node:path"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Effect, Predicate, Schema } from "effect"
import type { OpenFile } from "../inventory.ts"
import { textAt, textsAt } from "../manifests/document.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import { UnreadableFile } from "../read-lockfile.ts"
import { documentIn, parseYaml } from "./npm-manifest.ts"

const Ranges = maybeMap(Schema.String)

const Manifest = Schema.Struct({
  name: maybe(Schema.String),
  dependencies: Ranges,
  devDependencies: Ranges,
  optionalDependencies: Ranges,
  peerDependencies: Ranges,
  workspaces: Schema.optional(Schema.Unknown),
})

export interface WorkspaceFiles {
  readonly open: OpenFile
  /** Each package.json in or below a folder. */
  readonly manifestsBelow: (root: string) => ReadonlyArray<string>
}

const readManifest = Effect.fnUntraced(function* (open: OpenFile, path: string) {
  const bytes = yield* open(path)
  if (bytes === undefined) return undefined
  return yield* Effect.mapError(
    Schema.decodeEffect(Schema.fromJsonString(Manifest))(decodeText(bytes)),
    () => new UnreadableFile({ detail: `${path} is no valid package.json` }),
  )
})

/** What the package.json of a folder and those of its workspaces ask for, as names and specifiers. */
export const manifestDependencies = Effect.fnUntraced(function* (
  { open, manifestsBelow }: WorkspaceFiles,
  root: string,
) {
  const own = yield* readManifest(open, join(root, "package.json"))
  if (own === undefined) return []
  const pnpmFile = yield* open(join(root, "pnpm-workspace.yaml"))
  const pnpm = documentIn(pnpmFile && decodeText(pnpmFile), parseYaml)
  const patterns = [
    ...textsAt(own, "workspaces"),
    ...textsAt(own, "workspaces", "packages"),
    ...textsAt(pnpm, "packages"),
  ]
  const paths = (patterns.length === 0 ? [] : manifestsBelow(root)).filter(
    (path) => dirname(path) !== root && isInWorkspace(patterns, relative(root, dirname(path))),
  )
  const members = (yield* Effect.forEach(paths, (path) => readManifest(open, path))).filter(Predicate.isNotUndefined)
  const local = new Set(members.map(({ name }) => name))
  const fromCatalog = (name: string, specifier: string): string => {
    const [, catalog] = /^catalog:(.*)/.exec(specifier) ?? []
    if (catalog === undefined) return specifier
    return textAt(pnpm, ...(catalog ? ["catalogs", catalog] : ["catalog"]), name) || specifier
  }
  return [own, ...members]
    .flatMap((each) => [each.dependencies, each.devDependencies, each.optionalDependencies, each.peerDependencies])
    .flatMap((ranges) => entriesOf(ranges))
    .filter(([name, specifier]) => !local.has(name) && !specifier.startsWith("workspace:"))
    .map(([name, specifier]) => [name, fromCatalog(name, specifier)] as const)
})

import { existsSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { filesNear } from "@glacis/adapters-installers/project/files-near"
import { listAt, settingIn, textAt, valueAt } from "@glacis/adapters-installers/settings/sources"
import { readUserFile } from "@glacis/adapters-installers/settings/user-files"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"
import { readBytes } from "@glacis/library/inventory/read-files"
import { Effect, Predicate, Schema } from "effect"
import { load } from "js-yaml"
import { UnreadableFile } from "./read-lockfile.ts"

const Ranges = maybeMap(Schema.String)

const Manifest = Schema.Struct({
  name: maybe(Schema.String),
  dependencies: Ranges,
  devDependencies: Ranges,
  optionalDependencies: Ranges,
  peerDependencies: Ranges,
  workspaces: Schema.optional(Schema.Unknown),
})

const readManifest = Effect.fnUntraced(function* (path: string) {
  return yield* Effect.mapError(
    Schema.decodeEffect(Schema.fromJsonString(Manifest))(decodeText(yield* readBytes(path))),
    () => new UnreadableFile({ detail: `${path} is no valid package.json` }),
  )
})

const membersOf = (root: string, globs: ReadonlyArray<string>): ReadonlyArray<string> => {
  const fits = (glob: string, path: string): boolean =>
    matchesGlob(glob.replace(/^!?(\.\/)?|\/$/g, "").replace(/\*+/g, "*"), relative(root, dirname(path)))
  return (globs.length === 0 ? [] : filesNear(root, /^package\.json$/)).filter(
    (path) => dirname(path) !== root && globs.findLast((glob) => fits(glob, path))?.startsWith("!") === false,
  )
}

/** What the package.json of a folder and those of its workspaces ask for, as names and specifiers. */
export const manifestDependencies = Effect.fnUntraced(function* (root: string) {
  const path = join(root, "package.json")
  if (!existsSync(path)) return []
  const own = yield* readManifest(path)
  const pnpm = settingIn(load, readUserFile(process.env, join(root, "pnpm-workspace.yaml")))
  const globs = [own.workspaces, valueAt(own.workspaces, "packages"), valueAt(pnpm, "packages")]
    .flatMap((list) => listAt(list))
    .filter(Predicate.isString)
  const members = yield* Effect.forEach(membersOf(root, globs), readManifest)
  const local = new Set(members.map(({ name }) => name))
  const fromCatalog = (name: string, specifier: string): string => {
    const [, catalog] = /^catalog:(.*)/.exec(specifier) ?? []
    if (catalog === undefined) return specifier
    return textAt(pnpm, ...(catalog ? ["catalogs", catalog] : ["catalog"]), name) ?? specifier
  }
  return [own, ...members]
    .flatMap((each) => [each.dependencies, each.devDependencies, each.optionalDependencies, each.peerDependencies])
    .flatMap((ranges) => entriesOf(ranges))
    .filter(([name, specifier]) => !local.has(name) && !specifier.startsWith("workspace:"))
    .map(([name, specifier]) => [name, fromCatalog(name, specifier)] as const)
})

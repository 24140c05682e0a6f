import { createReadStream, existsSync, readFileSync, statSync } from "node:fs"
import { posix } from "node:path"
import { buffer } from "node:stream/consumers"
import { type OpenFile, takeInventory } from "@glacis/adapters-formats/inventory/inventory"
import { manifestDependencies } from "@glacis/adapters-formats/inventory/npm/npm-dependencies"
import { type ListFiles, tooLarge, UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
import type { Reader } from "@glacis/adapters-formats/inventory/reader"
import { filesNear } from "@glacis/adapters-installers/project/files-near"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { Effect } from "effect"
import { searchFolder } from "./finder/search.ts"

const causes = new Map([
  ["ENOENT", "does not exist"],
  ["EACCES", "may not be read"],
])

export const causeOf = (error: unknown): string => {
  const code = error instanceof Error && "code" in error ? String(error.code) : String(error)
  return causes.get(code) ?? `cannot be read (${code})`
}

export const attempt = <A>(path: string, action: () => Promise<A>): Effect.Effect<A, UnreadableFile> =>
  Effect.tryPromise({ try: action, catch: (error) => new UnreadableFile({ detail: `${path} ${causeOf(error)}` }) })

export const readBytes = Effect.fnUntraced(function* (path: string) {
  const stats = yield* attempt(path, async () => statSync(path))
  if (stats.size > maxLockfileBytes) return yield* tooLarge(path)
  if (stats.isFile() && stats.size > 0) return yield* attempt(path, async () => readFileSync(path))
  // A pipe has no size, so reading stops just past the limit.
  return yield* attempt(path, () => buffer(createReadStream(path, { end: maxLockfileBytes })))
})

const openIfThere: OpenFile = (path) => (existsSync(path) ? readBytes(path) : Effect.undefined)

export const listFiles: ListFiles = (folder) =>
  attempt(folder, async () => searchFolder(folder, []).files.map((path) => posix.relative(folder, path)))

export const inventoryOf = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, fallback?: Reader) {
  const files = yield* Effect.forEach(paths, (path) =>
    Effect.map(readBytes(path), (bytes) => ({ path, bytes, fallback })),
  )
  return yield* takeInventory(files, openIfThere, undefined, listFiles)
})

/** What an npm project's manifests ask for. */
export const declaredIn = (folder: string) =>
  manifestDependencies({ open: openIfThere, manifestsBelow: (root) => filesNear(root, /^package\.json$/) }, folder)

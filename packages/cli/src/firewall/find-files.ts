import { createReadStream, existsSync } from "node:fs"
import { readdir, stat } from "node:fs/promises"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { takeInventory } from "@glacis/adapters-formats/packages/inventory"
import { maxLockfileBytes } from "@glacis/adapters-formats/packages/lockfile-limits"
import { looksLikeLockfile, tooLarge, UnreadableFile } from "@glacis/adapters-formats/packages/read-lockfile"
import type { Reader } from "@glacis/adapters-formats/packages/reader"
import { Effect } from "effect"

/** Installed dependencies carry lockfiles of their own, which say nothing about the project. */
const foreignFolders = new Set(["node_modules", "vendor", "site-packages", ".git", ".venv", ".tox", ".yarn"])

const causes = new Map([
  ["ENOENT", "does not exist"],
  ["EACCES", "may not be read"],
])

const attempt = <A>(path: string, action: () => Promise<A>): Effect.Effect<A, UnreadableFile> =>
  Effect.tryPromise({
    try: action,
    catch: (error) => {
      const code = error instanceof Error && "code" in error ? String(error.code) : String(error)
      return new UnreadableFile({ detail: `${path} ${causes.get(code) ?? `cannot be read (${code})`}` })
    },
  })

export const readBytes = Effect.fnUntraced(function* (path: string) {
  if ((yield* attempt(path, () => stat(path))).size > maxLockfileBytes) return yield* tooLarge(path)
  // A pipe has no size, so reading stops just past the limit.
  return yield* attempt(path, () => buffer(createReadStream(path, { end: maxLockfileBytes })))
})

const lockfilesBelow = Effect.fnUntraced(function* (root: string) {
  const found: Array<string> = []
  const folders = [root]
  for (const folder of folders) {
    for (const entry of yield* attempt(folder, () => readdir(folder, { withFileTypes: true }))) {
      const path = join(folder, entry.name)
      if (!entry.isDirectory() && looksLikeLockfile(path)) found.push(path)
      else if (entry.isDirectory() && !foreignFolders.has(entry.name)) folders.push(path)
    }
  }
  return found.length > 0 ? found.sort() : yield* new UnreadableFile({ detail: `Found no lockfile or SBOM in ${root}` })
})

export const findFiles = Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
  const files = new Set<string>()
  for (const path of paths) {
    const isFolder = (yield* attempt(path, () => stat(path))).isDirectory()
    for (const file of isFolder ? yield* lockfilesBelow(path) : [path]) files.add(file)
  }
  return [...files]
})

export const inventoryOf = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, fallback?: Reader) {
  const files = yield* Effect.forEach(paths, (path) =>
    Effect.map(readBytes(path), (bytes) => ({ path, bytes, fallback })),
  )
  return yield* takeInventory(files, (path) => (existsSync(path) ? readBytes(path) : Effect.undefined))
})

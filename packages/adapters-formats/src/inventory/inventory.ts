import { posix } from "node:path"
import { memoised } from "@glacis/domain/kernel/memoised"
import { plural } from "@glacis/domain/kernel/text"
import { Effect, Result } from "effect"
import { requirementSources } from "./python/requirement-indexes.ts"
import { namesPinnedIn } from "./python/requirement-lines.ts"
import { requirements } from "./python/requirements.reader.ts"
import { type ListFiles, type Lockfile, readLockfileWithCompanions, UnreadableFile } from "./read-lockfile.ts"
import type { Entry, Reader, UncheckedEntry } from "./reader.ts"
import { type TalliedInventory, Tally } from "./tally.ts"

/** A file's bytes, and the path by which its format is recognised and its entries are reported. */
export interface InputFile {
  readonly path: string
  readonly bytes: Uint8Array
  /** Reads it if neither its name nor its content tells its format. */
  readonly fallback?: Reader | undefined
  /** What the file holds, if it has been read already. */
  readonly read?: Lockfile | undefined
}

/** Gives nothing for a file that is out of reach. */
export type OpenFile = (path: string) => Effect.Effect<Uint8Array | undefined, UnreadableFile>

export interface ReadInventory extends TalliedInventory {
  /** Of each file that was read, by its path. */
  readonly texts: ReadonlyMap<string, string>
}

export interface Reading {
  readonly inventory: ReadInventory
  readonly lockfiles: ReadonlyMap<string, Lockfile>
  readonly failures: ReadonlyMap<string, UnreadableFile>
}

const maxIncludes = 2000

const includedPath = (from: string, path: string): string =>
  posix.isAbsolute(path) ? path : posix.join(posix.dirname(from), path)

const isUnpinned = (entry: Entry): entry is UncheckedEntry =>
  entry.kind === "unchecked" && entry.gap === "no_exact_version"

/** Goes on past a file that cannot be read. Only too many packages in all fail the whole. */
export const readFiles = Effect.fnUntraced(function* (
  files: ReadonlyArray<InputFile>,
  openIncluded: OpenFile,
  mostPackages?: number,
  listFiles: ListFiles = () => Effect.succeed([]),
): Effect.fn.Return<Reading, UnreadableFile> {
  const tally = new Tally()
  const lockfiles = new Map<string, Lockfile>()
  const failures = new Map<string, UnreadableFile>()
  const pending = [...files]
  const unpinned: Array<{ readonly path: string; readonly entry: UncheckedEntry }> = []
  const queued = new Set(files.map(({ path }) => posix.normalize(path)))

  const include = Effect.fnUntraced(function* (path: string) {
    if (queued.has(path)) return true
    const opened = yield* Effect.result(
      pending.length < files.length + maxIncludes ? openIncluded(path) : Effect.undefined,
    )
    if (Result.isFailure(opened)) failures.set(path, opened.failure)
    else if (opened.success === undefined) return false
    else pending.push({ path, bytes: opened.success, fallback: requirements })
    queued.add(path)
    return true
  })

  for (const { path, bytes, fallback, read: known } of pending) {
    const read = yield* Effect.result(
      known
        ? Effect.succeed(known)
        : readLockfileWithCompanions(path, bytes, openIncluded, listFiles, fallback, mostPackages),
    )
    if (Result.isFailure(read)) {
      failures.set(path, read.failure)
      continue
    }
    lockfiles.set(path, read.success)
    const hasIncludes = read.success.entries.some(({ kind }) => kind === "include")
    for (const entry of read.success.entries) {
      if (hasIncludes && isUnpinned(entry)) unpinned.push({ path, entry })
      else if (entry.kind !== "include" || !(yield* include(includedPath(path, entry.path)))) tally.add(path, entry)
    }
    if (mostPackages !== undefined && tally.size + unpinned.length > mostPackages) {
      const detail = `The files hold more than the limit of ${plural(mostPackages, "package")}`
      return yield* new UnreadableFile({ detail, hasTooManyEntries: true })
    }
  }
  // pip takes the version of a bare requirement from a constraints file, where it has been counted.
  const pinsOf = memoised(maxIncludes, (path: string) => new Set(namesPinnedIn(lockfiles.get(path)?.text ?? "")))
  const includesOf = memoised(maxIncludes, (path: string) =>
    (lockfiles.get(path)?.entries ?? []).flatMap((entry) =>
      entry.kind === "include" ? includedPath(path, entry.path) : [],
    ),
  )
  for (const { path, entry } of unpinned) {
    if (!includesOf(path).some((included) => pinsOf(included).has(entry.name))) tally.add(path, entry)
  }
  const texts = new Map([...lockfiles].map(([path, { text }]) => [path, text]))
  const tallied = tally.toInventory()
  const sources = [...tallied.sources, ...requirementSources(lockfiles, includesOf)]
  const graphs = [...lockfiles.values()].map(({ graph }) => graph)
  return { inventory: { ...tallied, sources, texts, graphs }, lockfiles, failures }
})

/**
 * Reads lockfiles, and those that they include, into one list of distinct packages. Any that cannot be read fails the whole.
 * An include that is out of reach is listed as unchecked. `mostPackages` limits the whole list, and each file's entries too.
 */
export const takeInventory = Effect.fnUntraced(function* (
  files: ReadonlyArray<InputFile>,
  openIncluded: OpenFile,
  mostPackages?: number,
  listFiles?: ListFiles,
): Effect.fn.Return<ReadInventory, UnreadableFile> {
  const { inventory, failures } = yield* readFiles(files, openIncluded, mostPackages, listFiles)
  const [failure] = failures.values()
  return failure === undefined ? inventory : yield* failure
})

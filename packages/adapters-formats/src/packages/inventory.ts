import { posix } from "node:path"
import { PackageInput } from "@glacis/domain/firewall/evaluate"
import type { Inventory, Unchecked } from "@glacis/domain/firewall/scan"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import { plural } from "@glacis/domain/text"
import { Effect, Schema } from "effect"
import { readLockfile, UnreadableFile } from "./read-lockfile.ts"
import type { Entry, Reader } from "./reader.ts"
import { requirements } from "./requirements.reader.ts"

export interface InputFile {
  readonly path: string
  readonly bytes: Uint8Array
  /** Reads it if neither its name nor its content tells its format. */
  readonly fallback?: Reader | undefined
}

const maxFiles = 2000

const canBeEvaluated = Schema.is(PackageInput)

const reasonOf = (entry: Entry): string => {
  if (entry.kind === "unchecked") return entry.reason
  if (entry.kind === "local") return "is local to the project"
  if (entry.kind === "include") return "is included, but the file is not available"
  return entry.kind === "dangling"
    ? "is named as a dependency, but has no entry"
    : "has a name or version past the limits"
}

/**
 * Reads files, and those that they include, into one list of distinct packages.
 * `openIncluded` gives nothing for a file that is out of reach, which is then listed as unchecked.
 * `mostPackages` limits the whole list, and each file's entries too.
 */
export const takeInventory = Effect.fnUntraced(function* (
  files: ReadonlyArray<InputFile>,
  openIncluded: (path: string) => Effect.Effect<Uint8Array | undefined, UnreadableFile>,
  mostPackages?: number,
): Effect.fn.Return<Inventory & { readonly texts: ReadonlyMap<string, string> }, UnreadableFile> {
  const packages = new Map<string, PackageRef & { readonly files: Set<string> }>()
  const unchecked = new Map<string, Unchecked>()
  const texts = new Map<string, string>()
  const pending = [...files]
  const queued = new Set(files.map(({ path }) => posix.normalize(path)))

  for (const { path, bytes, fallback } of pending) {
    const { entries, text } = yield* Effect.fromResult(readLockfile(path, bytes, fallback, mostPackages))
    texts.set(path, text)
    for (const entry of entries) {
      if (entry.kind === "package" && canBeEvaluated(entry)) {
        const { ecosystem, name, version } = entry
        const key = JSON.stringify([ecosystem, name, version])
        const found = packages.get(key) ?? { ecosystem, name, version, files: new Set<string>() }
        found.files.add(path)
        packages.set(key, found)
        continue
      }
      if (entry.kind === "include") {
        const included = posix.isAbsolute(entry.path) ? entry.path : posix.join(posix.dirname(path), entry.path)
        if (queued.has(included)) continue
        const content = queued.size < maxFiles ? yield* openIncluded(included) : undefined
        if (content !== undefined) {
          queued.add(included)
          pending.push({ path: included, bytes: content, fallback: requirements })
          continue
        }
      }
      const item = {
        name: (entry.kind === "include" ? entry.path : entry.name).slice(0, 512),
        file: path,
        reason: reasonOf(entry),
      }
      unchecked.set(JSON.stringify(item), { ...item, local: entry.kind === "local" })
    }
    if (mostPackages !== undefined && packages.size + unchecked.size > mostPackages) {
      const detail = `The files hold more than the limit of ${plural(mostPackages, "package")}`
      return yield* new UnreadableFile({ detail, hasTooManyEntries: true })
    }
  }
  return {
    packages: [...packages.values()].map(({ files: paths, ...ref }) => ({ ...ref, files: [...paths] })),
    unchecked: [...unchecked.values()],
    texts,
  }
})

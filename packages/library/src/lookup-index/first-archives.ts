import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { readManifest } from "@glacis/adapters-index/files/manifest"
import { onDisk } from "@glacis/adapters-index/files/on-disk"
import { writeIndex } from "@glacis/adapters-index/files/write-index"
import type { Archive } from "@glacis/adapters-upstream/packages/osv-first-archive"
import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import { type IndexHead, type IndexRecord, packageKey } from "@glacis/domain/policy/lookup-index/records"
import type { SyncError } from "@glacis/domain/sync/source"
import { Clock, Effect, Stream } from "effect"
import { version } from "../version.ts"
import { layoutOf } from "./layout.ts"

/**
 * Importing npm's archive takes minutes, and indexing it seconds. So a scan that finds an ecosystem never loaded makes an
 * index of the archive alone, which stands in until the database has it. Each has a folder under its source's name.
 */
export interface ArchiveStamp extends Omit<Archive, "file"> {
  readonly release: string
  /** When the upstream last had nothing newer, in epoch milliseconds. */
  readonly fetchedAt: number
  /** Those that its records name, whose signals the main index has to hold. */
  readonly cveIds: ReadonlyArray<string>
}

/** A smaller one is imported in a few seconds more. */
const leastBytes = 32 * 2 ** 20

export const archiveIndexOf = (dataDir: string, source: string): string =>
  join(layoutOf(dataDir).archives, source, "index")

const archiveFileOf = (dataDir: string, source: string): string => join(layoutOf(dataDir).archives, source, "all.zip")

export const archivedSources = (dataDir: string): ReadonlyArray<string> => {
  const { archives } = layoutOf(dataDir)
  return existsSync(archives) ? readdirSync(archives) : []
}

export const archiveStampOf = (dataDir: string, source: string): ArchiveStamp | undefined => {
  const stamp = readManifest<ArchiveStamp>(archiveIndexOf(dataDir, source))?.stamp
  return stamp?.release === version ? stamp : undefined
}

export const keptArchive = (dataDir: string, source: string): Archive | undefined => {
  const [stamp, file] = [archiveStampOf(dataDir, source), archiveFileOf(dataDir, source)]
  return stamp !== undefined && existsSync(file) ? { url: stamp.url, etag: stamp.etag, file } : undefined
}

export const removeImportedArchives = (dataDir: string, { sources }: IndexHead): void => {
  for (const { name, succeededAt } of sources) {
    if (succeededAt !== null) rmSync(join(layoutOf(dataDir).archives, name), { recursive: true, force: true })
  }
}

const byPackage = Effect.fnUntraced(function* (advisories: Stream.Stream<Advisory, SyncError>) {
  const texts = new Map<string, string>()
  const cveIds = new Set<string>()
  yield* Stream.runForEachArray(advisories, (batch) =>
    Effect.sync(() => {
      for (const named of batch.flatMap(({ packages }) => packages)) {
        const [key, { advisory }] = [packageKey(named), named]
        const earlier = texts.get(key)
        texts.set(key, (earlier === undefined ? "" : `${earlier},`) + JSON.stringify(advisory))
        for (const id of [advisory.id, ...advisory.aliases]) if (id.startsWith("CVE-")) cveIds.add(id)
      }
    }),
  )
  const records = Stream.map(Stream.fromIterable(texts), ([key, items]): IndexRecord => [key, `[${items}]`])
  return { records, cveIds: [...cveIds], isEmpty: texts.size === 0 }
})

const noHead: IndexHead = { sources: [], sample: false, isEmpty: false, flags: [] }

const cannotKeep = "Cannot keep the archive"

/** Gives false for an archive that is better imported at once. */
export const indexArchive = Effect.fnUntraced(function* (
  dataDir: string,
  source: string,
  { file, url, etag }: Archive,
  advisories: Stream.Stream<Advisory, SyncError>,
) {
  if ((yield* onDisk(cannotKeep, () => statSync(file).size)) < leastBytes) return false
  const kept = archiveFileOf(dataDir, source)
  const fetchedAt = yield* Clock.currentTimeMillis
  let isIndexed = true
  yield* writeIndex<ArchiveStamp, SyncError, never>(
    archiveIndexOf(dataDir, source),
    Effect.fnUntraced(function* (former) {
      if (file === kept && former !== undefined)
        return { head: noHead, stamp: { ...former.stamp, fetchedAt }, parts: {} }
      const { records, cveIds, isEmpty } = yield* byPackage(advisories)
      isIndexed = !isEmpty
      if (isEmpty) return undefined
      yield* onDisk(cannotKeep, () => {
        copyFileSync(file, `${kept}.new`)
        renameSync(`${kept}.new`, kept)
      })
      const stamp = { release: version, url, etag, fetchedAt, cveIds }
      return { head: noHead, stamp, parts: { packages: { mode: "replace" as const, records } } }
    }),
  )
  return isIndexed
})

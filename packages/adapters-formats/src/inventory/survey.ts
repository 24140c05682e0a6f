import { posix } from "node:path"
import type { Unchecked } from "@glacis/domain/inventory/inventory"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { distinct } from "@glacis/domain/kernel/lenient"
import { Effect } from "effect"
import { type InputFile, type OpenFile, type Reading, readFiles } from "./inventory.ts"
import { foldersFrom, Projects } from "./manifests/coverage.ts"
import { pom } from "./manifests/jvm/jvm.ts"
import { manifestKindOf } from "./manifests/kinds.ts"
import { asLockfiles, isNeeded, wholeListings, withDirectReaders } from "./manifests/listings.ts"
import { declaresAny } from "./manifests/manifest.ts"
import { type ManifestFile, readManifest } from "./manifests/read-manifest.ts"
import { isCovered, toUnread } from "./manifests/unread.ts"
import type { MavenAccess } from "./maven/access.ts"
import { type ListFiles, looksLikeLockfile, type UnreadableFile } from "./read-lockfile.ts"
import { readers } from "./readers.ts"

export interface ProjectFile extends InputFile {
  /** The user chose this very file, so it has to be read, whatever it is called. */
  readonly isNamed?: boolean
}

export interface Survey {
  readonly files: ReadonlyArray<ProjectFile>
  readonly openIncluded: OpenFile
  /** By default, `files` are all that there is. */
  readonly listFiles?: ListFiles
  /** The files of a workspace that `files` may be part of. Its lockfiles are read only if they cover one of those. */
  readonly surroundings?: Effect.Effect<ReadonlyArray<InputFile>>
  /** Where relative paths start. */
  readonly base?: string
  readonly mostPackages?: number
  /** Where published POMs come from. It runs only if there is a POM, and without it their dependencies are gaps. */
  readonly maven?: Effect.Effect<MavenAccess, UnreadableFile> | undefined
  /** Whether the user has left out a file that another leads to, as a POM does to its modules. */
  readonly isExcluded?: (path: string) => boolean
}

const convertSbom = "Write it as CycloneDX in JSON or XML, or as SPDX 2 in JSON or tag-value."

const among =
  (files: ReadonlyArray<InputFile>): ListFiles =>
  (folder) =>
    Effect.succeed(files.map(({ path }) => posix.relative(folder, path)).filter((path) => !path.startsWith("../")))

/** As with `mvn -f`, a POM that the user names may be called anything. */
const isNamedPom = ({ path, bytes, isNamed }: ProjectFile): boolean =>
  isNamed === true && /\.(xml|pom)$/i.test(path) && /<modelVersion>/.test(decodeText(bytes.subarray(0, 20_000)))

const sort = (files: ReadonlyArray<ProjectFile>) => {
  const [lockfiles, manifests, poms]: [Array<ProjectFile>, Array<ManifestFile>, Array<ProjectFile>] = [[], [], []]
  for (const file of files) {
    const kind = manifestKindOf(file.path)
    if (kind === pom || isNamedPom(file)) poms.push(file)
    else if (kind === undefined) lockfiles.push(file)
    else if (file.isNamed && kind.reader !== undefined) lockfiles.push({ ...file, fallback: kind.reader })
    else manifests.push(readManifest(file.path, file.bytes, kind))
  }
  return { lockfiles: [...lockfiles, ...wholeListings(manifests)], manifests, poms }
}

const sortAndResolve = Effect.fnUntraced(function* ({
  files,
  openIncluded,
  base = "/",
  isExcluded = () => false,
  maven,
}: Survey) {
  const { lockfiles, manifests, poms } = sort(files)
  if (poms.length === 0) return { lockfiles, manifests }
  const { readPoms } = yield* Effect.promise(() => import("./maven/read-poms.ts"))
  const modules = yield* readPoms({ files: poms, open: openIncluded, isExcluded, base }, pom, maven && (yield* maven))
  return { lockfiles: [...lockfiles, ...wholeListings(modules)], manifests: [...manifests, ...modules] }
})

const uncovered = (manifests: ReadonlyArray<ManifestFile>, { lockfiles }: Reading, projects: Projects) =>
  manifests.filter((manifest) => {
    if (lockfiles.has(manifest.path)) return false
    if (manifest.listing !== undefined) return isNeeded(manifest, projects)
    if (declaresAny(manifest)) return !isCovered(manifest, projects.coverageOf(manifest))
    // A manifest that only pins versions needs no lockfile, but an existing lockfile must respect the pins.
    return (manifest.pins ?? []).length > 0 && projects.coverageOf(manifest).missing.length > 0
  })

/** A broken lockfile is reported itself, and the manifests that it may cover would only repeat that. */
const mayCover = (brokenPath: string, manifest: ManifestFile, projects: Projects): boolean =>
  readers.some(({ paths, format }) => paths.test(brokenPath) && manifest.kind.lockedBy.includes(format)) &&
  foldersFrom(projects.folderOf(manifest)).includes(projects.folderOf({ path: brokenPath }))

const withoutPath = (path: string, { detail }: UnreadableFile): string =>
  detail.startsWith(`${path} `) ? detail.slice(path.length + 1) : detail

/**
 * Reads the lockfiles and SBOMs among a project's files, and names each other file whose dependencies they leave out.
 * `failures` are those of the inventory's `broken` files.
 */
export const survey = Effect.fnUntraced(function* (given: Survey) {
  const {
    files,
    openIncluded,
    listFiles = among(files),
    surroundings = Effect.succeed([]),
    base = "/",
    mostPackages,
  } = given
  const own = yield* sortAndResolve(given)
  let lockfiles: ReadonlyArray<InputFile> = own.lockfiles
  let reading = yield* readFiles(lockfiles, openIncluded, mostPackages, listFiles)
  let projects = new Projects(base, reading.lockfiles, own.manifests)
  let unread = uncovered(own.manifests, reading, projects)

  const known = new Set(files.map(({ path }) => posix.resolve(base, path)))
  const inDoubt = distinct([...unread, ...own.manifests.filter((manifest) => projects.lacksCatalog(manifest))])
  const others = (inDoubt.length === 0 ? [] : yield* surroundings).filter(
    ({ path }) => !known.has(posix.resolve(base, path)),
  )
  if (others.length > 0) {
    const around = sort(others)
    const manifests = [
      ...own.manifests,
      ...around.manifests,
      ...around.poms.map(({ path, bytes }) => readManifest(path, bytes, pom)),
    ]
    const workspace = new Projects(
      base,
      (yield* readFiles(around.lockfiles, openIncluded, undefined, listFiles)).lockfiles,
      manifests,
    )
    const needed = new Set(unread.flatMap((manifest) => workspace.coverageOf(manifest).locks.map(({ path }) => path)))
    lockfiles = [...lockfiles, ...around.lockfiles.filter(({ path }) => needed.has(path))]
    if (needed.size > 0) reading = yield* readFiles(lockfiles, openIncluded, mostPackages, listFiles)
    projects = new Projects(base, reading.lockfiles, manifests)
    unread = uncovered(inDoubt, reading, projects)
  }

  const partial = [...asLockfiles(unread), ...withDirectReaders(unread, files)]
  if (partial.length > 0) {
    const { lockfiles: read } = reading
    const all = [...lockfiles.map((file) => ({ ...file, read: read.get(file.path) })), ...partial]
    reading = yield* readFiles(all, openIncluded, mostPackages, listFiles)
  }

  const mayBeForeign = new Set(
    files.flatMap(({ path, isNamed }) => (!isNamed && looksLikeLockfile(path) ? [path] : [])),
  )
  const [failures, listed]: [Array<[string, UnreadableFile]>, Array<Unchecked>] = [[], []]
  for (const [path, failure] of reading.failures) {
    const item = { name: path, file: path, reason: withoutPath(path, failure), local: false }
    if (failure.kind === "unsupported") listed.push({ ...item, gap: "unread_dependencies", remedy: convertSbom })
    else if (failure.kind === "foreign" && mayBeForeign.has(path)) listed.push(item)
    else failures.push([path, failure])
  }
  const gaps = unread
    .filter(({ listing }) => listing === undefined)
    .filter((manifest) => !failures.some(([path]) => mayCover(path, manifest, projects)))
    .map((manifest) => toUnread(manifest, projects))
  return {
    inventory: {
      ...reading.inventory,
      unchecked: [...reading.inventory.unchecked, ...gaps, ...listed],
      broken: failures.map(([file, failure]) => ({ file, reason: failure.detail })),
    },
    failures: failures.map(([, failure]) => failure),
    /** No file was a lockfile, an SBOM or a manifest. */
    isEmpty: reading.lockfiles.size + own.manifests.length === 0,
  }
})

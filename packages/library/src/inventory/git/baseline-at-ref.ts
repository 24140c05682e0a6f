import { existsSync, statSync } from "node:fs"
import { posix } from "node:path"
import { foldersFrom } from "@glacis/adapters-formats/inventory/manifests/coverage"
import { manifestKindOf, mayDeclareDependencies } from "@glacis/adapters-formats/inventory/manifests/kinds"
import { projectFolderOf } from "@glacis/adapters-formats/inventory/manifests/lock"
import { type ManifestFile, readManifest } from "@glacis/adapters-formats/inventory/manifests/read-manifest"
import { looksLikeLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { type ProjectFile, survey } from "@glacis/adapters-formats/inventory/survey"
import { isInstalled, isWithin, withSlashes } from "@glacis/adapters-installers/project/walk"
import type { Baseline } from "@glacis/domain/inventory/baseline"
import type { BrokenFile, Unchecked } from "@glacis/domain/inventory/inventory"
import { requestsOf } from "@glacis/domain/inventory/scan"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { Array as Arrays, Effect } from "effect"
import { absolute, type Exclusions, foldersUpFrom } from "../finder/exclusions.ts"
import { maven, search } from "../finder/read-projects.ts"
import { readBytes } from "../read-files.ts"
import { type CommitFiles, commitFiles } from "./commit-files.ts"

export interface ScannedProject {
  /** The files and folders that the user named. */
  readonly paths: ReadonlyArray<string>
  readonly exclude: ReadonlyArray<string>
  /** The lockfiles that the scan read, among which may be a workspace's above those folders. */
  readonly files: ReadonlyArray<string>
}

/** What the scan leaves out is left out here too: a test's fixture must not excuse the same release in the product. */
const searchAt = (commit: CommitFiles, root: string, exclusions: Exclusions): ReadonlyArray<string> => {
  const isPassedOver = (folder: string): boolean => !isWithin(folder, absolute(root)) && isInstalled(folder)
  return commit
    .below(root)
    .filter(mayDeclareDependencies)
    .filter((path) => !exclusions.has(path) && !foldersFrom(absolute(posix.dirname(path))).some(isPassedOver))
}

/** Git may have changed the line ends on checkout. */
const linesOf = (bytes: Uint8Array): string => decodeText(bytes).replaceAll("\r\n", "\n")

const isUnchanged = Effect.fnUntraced(function* (file: string, commit: CommitFiles) {
  const before = yield* commit.open(file)
  return before !== undefined && existsSync(file) && linesOf(before) === linesOf(yield* readBytes(file))
})

/** A manifest that sets versions for others of its ecosystem, as gradle.properties does, if it has changed. */
const asChangedLender = Effect.fnUntraced(function* (path: string, commit: CommitFiles) {
  const kind = manifestKindOf(path)
  if (kind === undefined) return []
  const manifest = readManifest(path, yield* readBytes(path), kind)
  const { catalog = [], variables = [] } = manifest
  return catalog.length + variables.length === 0 || (yield* isUnchanged(path, commit)) ? [] : [manifest]
})

const lendsTo = (file: string, { path, kind }: ManifestFile): boolean =>
  kind.ecosystem === manifestKindOf(file)?.ecosystem &&
  foldersFrom(absolute(file)).includes(projectFolderOf(absolute(path)))

const isUnread = ({ gap }: Unchecked): boolean => gap === "unread_dependencies"

/** Nobody has read the dependencies of such a file, so any change to it or to its versions may have added one. */
const stillExcusing = Effect.fnUntraced(function* (
  entries: ReadonlyArray<Unchecked>,
  present: ReadonlyArray<string>,
  commit: CommitFiles,
) {
  if (!entries.some(isUnread)) return entries
  const lenders = Arrays.flatten(yield* Effect.forEach(present, (path) => asChangedLender(path, commit)))
  return yield* Effect.filter(entries, (entry) => {
    if (!isUnread(entry)) return Effect.succeed(true)
    return lenders.some((lender) => lendsTo(entry.file, lender))
      ? Effect.succeed(false)
      : isUnchanged(entry.file, commit)
  })
})

const isFolder = (path: string): boolean => statSync(path).isDirectory()

const folderOf = (path: string): string => (isFolder(path) ? path : posix.dirname(path))

const readRepository = Effect.fnUntraced(function* (
  ref: string,
  paths: Arrays.NonEmptyReadonlyArray<string>,
  { exclude, files: scanned }: ScannedProject,
) {
  const commit = yield* commitFiles(folderOf(paths[0]), ref)
  const named = paths.filter((path) => !isFolder(path))
  const searches = yield* Effect.forEach(paths.filter(isFolder), (root) =>
    Effect.map(search(root, exclude), ({ exclusions, files }) => ({ root, exclusions, files })),
  )
  const found = searches.flatMap(({ root, exclusions }) => searchAt(commit, root, exclusions))
  const wanted = [...scanned.filter(looksLikeLockfile), ...found, ...named]
  const files: Array<ProjectFile> = []
  for (const path of new Map(wanted.map((path) => [absolute(path), path])).values()) {
    const bytes = yield* commit.open(path)
    if (bytes !== undefined) files.push({ path, bytes, isNamed: named.includes(path) })
  }
  const listFiles = (folder: string) => Effect.succeed(commit.below(folder).map((path) => posix.relative(folder, path)))
  const isExcluded = (path: string): boolean => searches.some(({ exclusions }) => exclusions.has(path))
  const { inventory } = yield* survey({
    files,
    openIncluded: commit.open,
    listFiles,
    base: absolute("."),
    maven,
    isExcluded,
  })
  const present = [...searches.flatMap(({ files }) => files), ...named]
  return { ...inventory, unchecked: yield* stillExcusing(inventory.unchecked, present, commit) }
})

/**
 * What a scan of the same paths would find at a git ref. Nothing of it is judged, so it leaves no audit row or
 * approval, and like a lockfile it records no exploitation. A file that is `broken` there excuses nothing.
 */
export const baselineAtRef = Effect.fnUntraced(function* (ref: string, project: ScannedProject) {
  const byRepository = Arrays.groupBy(
    project.paths.map(withSlashes),
    (path) => `${foldersUpFrom(folderOf(path)).at(-1)}`,
  )
  const parts = yield* Effect.forEach(Object.values(byRepository), (paths) => readRepository(ref, paths, project))
  const baseline: Baseline & { readonly broken: ReadonlyArray<BrokenFile> } = {
    releases: parts.flatMap(requestsOf),
    unchecked: parts.flatMap(({ unchecked }) => unchecked),
    broken: parts.flatMap(({ broken }) => broken),
  }
  return baseline
})

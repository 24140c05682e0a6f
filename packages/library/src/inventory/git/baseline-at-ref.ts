import { existsSync, statSync } from "node:fs"
import { posix } from "node:path"
import { foldersFrom } from "@glacis/adapters-formats/inventory/manifests/coverage"
import { mayDeclareDependencies } from "@glacis/adapters-formats/inventory/manifests/kinds"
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

/** Nobody has read the dependencies of such a file, so any change to it may have added one. */
const isStillSame = Effect.fnUntraced(function* ({ gap, file }: Unchecked, commit: CommitFiles) {
  if (gap !== "unread_dependencies") return true
  const before = yield* commit.open(file)
  return before !== undefined && existsSync(file) && linesOf(before) === linesOf(yield* readBytes(file))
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
    Effect.map(search(root, exclude), ({ exclusions }) => ({ root, exclusions })),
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
  return { ...inventory, unchecked: yield* Effect.filter(inventory.unchecked, (entry) => isStillSame(entry, commit)) }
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

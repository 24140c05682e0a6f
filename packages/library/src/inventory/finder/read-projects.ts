import { existsSync } from "node:fs"
import { stat } from "node:fs/promises"
import { posix } from "node:path"
import type { OpenFile } from "@glacis/adapters-formats/inventory/inventory"
import { UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { survey } from "@glacis/adapters-formats/inventory/survey"
import { withSlashes } from "@glacis/adapters-installers/project/walk"
import type { BrokenFile, Unchecked } from "@glacis/domain/inventory/inventory"
import { distinct } from "@glacis/domain/kernel/lenient"
import { plural } from "@glacis/domain/kernel/text"
import { Array as Arrays, Effect } from "effect"
import { attempt, causeOf, listFiles, readBytes } from "../read-files.ts"
import { absolute } from "./exclusions.ts"
import { filesAround, maxFolders, type Search, searchFolder } from "./search.ts"

export interface FinderOptions {
  readonly exclude: ReadonlyArray<string>
  /** Sees the very bytes that are parsed. */
  readonly onRead?: (path: string, bytes: Uint8Array) => void
}

export const search = (root: string, exclude: ReadonlyArray<string>, mostFolders?: number) =>
  Effect.try({
    try: () => searchFolder(root, exclude, mostFolders),
    catch: (error) => new UnreadableFile({ detail: error instanceof Error ? error.message : String(error) }),
  })

const notSearched = ({ closedFolders, ignored }: Search): ReadonlyArray<Unchecked> => [
  ...closedFolders.map(
    ({ path, error }): Unchecked => ({
      name: path,
      file: path,
      reason: `${causeOf(error)}, so the projects in it are unknown`,
      local: false,
      gap: "unread_dependencies",
      remedy: "Let this user read the folder.",
    }),
  ),
  ...ignored.map(({ path, lockfiles }) => ({
    name: path,
    file: path,
    reason: `is ignored by git, and holds ${plural(lockfiles, "lockfile")}; name the folder to scan it`,
    local: false,
  })),
]

export const maven = Effect.flatMap(
  Effect.promise(() => import("../maven/users-maven.ts")),
  ({ usersMaven }) => usersMaven(process.env),
)

/** Reads the files that searches found and those that the user named, and accounts for all the rest. */
export const readFound = Effect.fnUntraced(function* (
  searches: ReadonlyMap<string, Search>,
  named: ReadonlyArray<string>,
  onRead: FinderOptions["onRead"] = () => {},
) {
  const all = [...searches.values()]
  const read = (path: string) => Effect.tap(readBytes(path), (bytes) => Effect.sync(() => onRead(path, bytes)))
  const openIncluded: OpenFile = (path) => (existsSync(path) ? read(path) : Effect.undefined)
  const paths = new Map([...all.flatMap(({ files }) => files), ...named].map((path) => [absolute(path), path]))
  const unopened: Array<BrokenFile> = []
  const open = (path: string) =>
    Effect.match(read(path), {
      onSuccess: (bytes) => [{ path, bytes, isNamed: named.includes(path) }],
      onFailure: (failure) => {
        if (paths.has(absolute(path))) unopened.push({ file: path, reason: failure.detail })
        return []
      },
    })
  const openAll = (wanted: Iterable<string>) => Effect.map(Effect.forEach(wanted, open), Arrays.flatten)
  const isExcluded = (path: string): boolean => all.some(({ exclusions }) => exclusions.has(path))
  const surroundings = Effect.suspend(() =>
    openAll(
      distinct(distinct([...searches.keys(), ...named.map(posix.dirname)]).flatMap(filesAround)).filter(
        (path) => !paths.has(absolute(path)) && !isExcluded(path),
      ),
    ),
  )
  const files = yield* openAll(paths.values())
  const { inventory, isEmpty } = yield* survey({
    files,
    openIncluded,
    listFiles,
    surroundings,
    base: absolute("."),
    maven,
    isExcluded,
  })
  const withLine = (entry: Unchecked): Unchecked => ({
    ...entry,
    ignoreLine: all.map(({ exclusions }) => exclusions.lineFor(entry.file)).find(Boolean),
  })
  const leftOut = all.flatMap(({ excluded }) => excluded.map(absolute)).filter((path) => !paths.has(path))
  return {
    ...inventory,
    unchecked: [...inventory.unchecked, ...all.flatMap(notSearched)].map(withLine),
    broken: [...unopened, ...inventory.broken],
    excluded: distinct(leftOut).length,
    isEmpty,
  }
})

const nothingIn = (root: string, { excluded, ignored }: Search): UnreadableFile => {
  const outside = [
    ...(excluded.length > 0 ? [`${plural(excluded.length, "file")} left out`] : []),
    ...ignored.slice(0, 3).map(({ path }) => `${path}, which git ignores`),
  ]
  const rest = outside.length > 0 ? `, apart from ${outside.join(" and ")}` : ""
  return new UnreadableFile({ detail: `Found no lockfile, SBOM or manifest in ${root}${rest}` })
}

/** The inventory of files and folders. It fails only if there is nothing to report but why nothing was read. */
export const readProjects = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, options: FinderOptions) {
  const [searches, named]: [Map<string, Search>, Array<string>] = [new Map(), []]
  for (const path of paths.map(withSlashes)) {
    if (!(yield* attempt(path, () => stat(path))).isDirectory()) {
      named.push(path)
      continue
    }
    const found = yield* search(path, options.exclude)
    if (!found.isWhole) {
      const detail = `${path} has more than the limit of ${plural(maxFolders, "folder")}. Leave some out with --exclude`
      return yield* new UnreadableFile({ detail })
    }
    if (found.files.length + found.closedFolders.length === 0) return yield* nothingIn(path, found)
    searches.set(path, found)
  }
  const { isEmpty, ...inventory } = yield* readFound(searches, named, options.onRead)
  const causes = [
    ...inventory.broken.map(({ reason }) => reason),
    ...inventory.unchecked.map(({ file, reason }) => `${file} ${reason}`),
  ]
  if (!isEmpty || causes.length === 0 || inventory.unchecked.some(({ gap }) => gap !== undefined)) return inventory
  return yield* new UnreadableFile({ detail: causes.join("; ") })
})

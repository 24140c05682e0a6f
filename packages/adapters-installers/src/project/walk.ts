import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs"
import { posix, sep } from "node:path"
import { Result } from "effect"

export interface WalkOptions {
  readonly wants: (path: string) => boolean
  readonly mostFolders: number
  /** Sees each folder before anything in it is judged. */
  readonly onEnter?: (folder: string, names: ReadonlyArray<string>) => void
  readonly entersFolder?: (folder: string, isLink: boolean) => boolean
}

export interface Walk {
  readonly files: ReadonlyArray<string>
  readonly closedFolders: ReadonlyArray<{ readonly path: string; readonly error: unknown }>
  readonly isWhole: boolean
}

/** For a search in passing, whose root may be a whole home. */
export const nearbyFolders = 2000

/** Installed dependencies and tools' caches carry manifests of their own, which say nothing about the project. */
const installedFolder =
  /(^|\/)(node_modules|bower_components|(site|dist)-packages|__pypackages__|vendor\/bundle|\.build\/checkouts|\.cargo\/(registry|git)|\.(git|hg|svn|venv|tox|nox|eggs|yarn|npm|pnpm-store|m2|gradle|nuget|dart_tool|pub-cache|terraform))$/

/** A folder of these names may just as well hold the project's own code, so its installer's mark must be in it. */
const installersMarks: ReadonlyArray<readonly [folder: RegExp, marks: ReadonlyArray<string>]> = [
  [/(^|\/)vendor$/, ["modules.txt", "composer/installed.json"]],
  [/(^|\/)vendor\/[^/]+$/, [".cargo-checksum.json"]],
  [/(^|\/)deps\/[^/]+$/, [".hex"]],
  [/(^|\/)pkg\/mod$/, ["cache/download"]],
  [/(^|\/)Pods$/, ["Manifest.lock"]],
]

export const isInstalled = (folder: string): boolean =>
  installedFolder.test(folder) ||
  installersMarks.some(([name, marks]) => name.test(folder) && marks.some((mark) => existsSync(`${folder}/${mark}`)))

export const withSlashes = (path: string): string => path.replaceAll(sep, "/")

const realPathOf = (path: string): string =>
  withSlashes(
    Result.getOrElse(
      Result.try(() => realpathSync.native(path)),
      () => path,
    ),
  )

export const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(posix.join(folder, "/"))

/** A link that leads nowhere counts as a file, so that a lockfile which is one gets reported. */
const typeOf = (entry: Dirent, path: string): "folder" | "file" | "other" => {
  const target = entry.isSymbolicLink() ? Result.getOrUndefined(Result.try(() => statSync(path))) : entry
  if (target === undefined || target.isFile()) return "file"
  return target.isDirectory() ? "folder" : "other"
}

/** Nearest first. Links come last, so that a folder is known by its own path if it has one below `root`. */
export const walk = (root: string, { wants, mostFolders, onEnter, entersFolder = () => true }: WalkOptions): Walk => {
  const [files, links]: [Array<string>, Array<string>] = [[], []]
  const closedFolders: Array<Walk["closedFolders"][number]> = []
  const realRoot = realPathOf(root)
  const seen = new Set<string>()

  const walkFrom = (start: string, realStart: string): boolean => {
    const folders = [{ folder: start, real: realStart }]
    for (const { folder, real } of folders) {
      if (seen.has(real)) continue
      if (seen.add(real).size > mostFolders) return false
      const entries = Result.try(() => readdirSync(folder, { withFileTypes: true }))
      if (Result.isFailure(entries)) {
        closedFolders.push({ path: folder, error: entries.failure })
        continue
      }
      onEnter?.(
        folder,
        entries.success.map(({ name }) => name),
      )
      for (const entry of entries.success) {
        const path = posix.join(folder, entry.name)
        const type = typeOf(entry, path)
        if (type === "file" && wants(path)) files.push(path)
        if (type !== "folder" || isInstalled(path) || !entersFolder(path, entry.isSymbolicLink())) continue
        if (entry.isSymbolicLink()) links.push(path)
        else folders.push({ folder: path, real: posix.join(real, entry.name) })
      }
    }
    return true
  }

  let isWhole = walkFrom(withSlashes(root), realRoot)
  for (const link of links) {
    const real = realPathOf(link)
    // A link upwards would take in all that lies beside the project.
    if (isWhole && !isWithin(real, realRoot)) isWhole = walkFrom(link, real)
  }
  return { files, closedFolders, isWhole }
}

import { existsSync, readFileSync, statSync } from "node:fs"
import { posix, resolve } from "node:path"
import { foldersFrom } from "@glacis/adapters-formats/inventory/manifests/coverage"
import { isWithin, withSlashes } from "@glacis/adapters-installers/project/walk"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import ignore, { type Ignore } from "ignore"

export const ignoreFileName = ".glacisignore"

const maxIgnoreFileBytes = 2 ** 20

export const absolute = (path: string): string => withSlashes(resolve(path))

/** From `folder` up to the top of its repository, or of the disk. */
export const foldersUpFrom = (folder: string): ReadonlyArray<string> => {
  const all = foldersFrom(absolute(folder))
  const top = all.findIndex((each) => existsSync(`${each}/.git`))
  return top < 0 ? all : all.slice(0, top + 1)
}

/** People type a path as their shell completes it, and git's patterns have no `./`. */
const toPattern = (line: string): string => line.replace(/^(!?)\.\//, "$1/")

interface Rules {
  readonly folder: string
  readonly patterns: Ignore
}

const rulesOf = (folder: string, lines: ReadonlyArray<string>): Rules => ({
  folder,
  patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(lines.map(toPattern)),
})

/** What `--exclude` and the `.glacisignore` files leave out of one folder's scan, by the rules of `.gitignore`. */
export class Exclusions {
  readonly #root: string
  /** The folder whose `.glacisignore` a user would edit. */
  readonly #home: string
  readonly #flags: ReadonlyArray<Rules>
  readonly #files = new Map<string, Rules>()

  constructor(root: string, excluded: ReadonlyArray<string>) {
    const here = absolute(".")
    this.#root = absolute(root)
    this.#home = isWithin(here, this.#root) ? here : this.#root
    this.#flags = [here, this.#root].map((folder) =>
      rulesOf(
        folder,
        excluded.map((pattern) => (pattern.startsWith(`${folder}/`) ? pattern.slice(folder.length) : pattern)),
      ),
    )
    // Outside a repository, a file far above is somebody else's.
    const above = foldersUpFrom(root)
    const inRepository = existsSync(`${above.at(-1)}/.git`) ? above : []
    const belowHome = foldersFrom(this.#root).filter((folder) => isWithin(this.#home, folder))
    for (const folder of new Set([...inRepository, ...belowHome])) this.readIgnoreFile(folder)
  }

  /** Throws if the folder has one that cannot be read. */
  readIgnoreFile(folder: string): void {
    const path = `${absolute(folder)}/${ignoreFileName}`
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return
    if (stats.size > maxIgnoreFileBytes) throw new Error(`${path} is larger than the limit of 1 MiB`)
    this.#files.set(absolute(folder), rulesOf(absolute(folder), decodeText(readFileSync(path)).split(/\r\n?|\n/)))
  }

  has(path: string, isFolder = false): boolean {
    const target = absolute(path)
    const test = ({ folder, patterns }: Rules) => {
      // Who names an excluded folder wants it scanned.
      const excludesRoot = folder !== this.#root && patterns.ignores(`${posix.relative(folder, this.#root)}/`)
      return !isWithin(folder, target) || folder === target || (excludesRoot && isWithin(folder, this.#root))
        ? undefined
        : patterns.test(posix.relative(folder, target) + (isFolder ? "/" : ""))
    }
    const nearestFirst = foldersFrom(target).flatMap((folder) => this.#files.get(folder) ?? [])
    return (
      [...this.#flags, ...nearestFirst].map(test).find((match) => match?.ignored || match?.unignored)?.ignored === true
    )
  }

  /** The line that leaves out a file below the root, and no other. */
  lineFor(path: string): string | undefined {
    const target = absolute(path)
    return isWithin(this.#root, target)
      ? `/${posix.relative(this.#home, target).replace(/[\\*?[\]]| $/g, "\\$&")}`
      : undefined
  }
}

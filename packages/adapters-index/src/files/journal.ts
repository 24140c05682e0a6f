import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { draftSuffix, freshName, syncFolder } from "./checked-file.ts"

/**
 * The journal is a folder of what commands did without the database. Each entry is a file that appears whole, and
 * that the database removes once it has taken it up.
 */
export type EntryKind = "acts" | "listings"

export const newEntryPath = (folder: string, kind: EntryKind): string => {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined) syncFolder(dirname(folder))
  return join(folder, `${freshName()}.${kind}`)
}

const pathsEndingIn = (folder: string, suffix: string): ReadonlyArray<string> =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(suffix))
    .sort()
    .map((name) => join(folder, name))

/** Oldest first. */
export const entryPaths = (folder: string, kind: EntryKind): ReadonlyArray<string> => pathsEndingIn(folder, `.${kind}`)

const abandonedAfterMillis = 86_400_000

/** A command that was killed while it wrote an entry had not given its verdict. */
export const removeAbandonedDrafts = (folder: string): void => {
  for (const path of pathsEndingIn(folder, draftSuffix)) {
    const draft = statSync(path, { throwIfNoEntry: false })
    if (draft !== undefined && Date.now() - draft.mtimeMs > abandonedAfterMillis) rmSync(path, { force: true })
  }
}

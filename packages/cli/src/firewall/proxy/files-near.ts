import { readdirSync } from "node:fs"
import { join } from "node:path"
import { Result } from "effect"

const entriesOf = (folder: string) =>
  Result.getOrElse(
    Result.try(() => readdirSync(folder, { withFileTypes: true })),
    () => [],
  )

const mostFolders = 2000

/** Nearest first, and only so far, since the folder may be a whole home. */
export const filesNear = (root: string, names: RegExp, folderLimit = mostFolders): ReadonlyArray<string> => {
  const [found, folders]: [Array<string>, Array<string>] = [[], [root]]
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name)
      if (names.test(entry.name)) found.push(path)
      else if (entry.isDirectory() && !/^(\..*|node_modules|site-packages)$/.test(entry.name)) {
        if (folders.length < folderLimit) folders.push(path)
      }
    }
  }
  return found
}

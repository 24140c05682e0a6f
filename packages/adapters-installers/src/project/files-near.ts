import { basename } from "node:path"
import { nearbyFolders, walk } from "./walk.ts"

/** The files that a package manager may touch, so no exclusion of a scan applies. */
export const filesNear = (root: string, names: RegExp, mostFolders = nearbyFolders): ReadonlyArray<string> =>
  walk(root, {
    wants: (path) => names.test(basename(path)),
    mostFolders,
    entersFolder: (folder, isLink) => !isLink && !basename(folder).startsWith("."),
  }).files

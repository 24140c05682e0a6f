import { resolve } from "node:path"
import { embeddedIn } from "./embedded.js"
import { libraryAt, packageFolderOf } from "./library.js"

const rule = "=".repeat(100)

const toSection = ({ title, licence, text }) => `${rule}\n${title}\nLicence: ${licence}\n${rule}\n\n${text.trim()}\n`

/**
 * Writes the licence of every library that has code or an asset in the output, and fails the build on one whose licence
 * is not known. `copied` names files of libraries that are shipped beside the bundle; `root` is where assets are named from.
 */
export const thirdPartyNotices = ({ fileName = "THIRD-PARTY-NOTICES.txt", copied = [], root = "." } = {}) => ({
  name: "third-party-notices",
  generateBundle(_options, bundle) {
    const bundled = Object.values(bundle).flatMap((output) =>
      output.type === "chunk" ? output.moduleIds : output.originalFileNames.map((name) => resolve(root, name)),
    )
    const files = [...bundled, ...copied].map((file) => file.replaceAll("\\", "/"))
    const folders = new Set(files.flatMap((file) => packageFolderOf(file) ?? []))
    const sections = new Set([...[...folders].map(libraryAt), ...embeddedIn(files)].map(toSection))
    const source = ["Glacis contains the following works of others.\n", ...[...sections].sort()].join("\n")
    this.emitFile({ type: "asset", fileName, source })
  },
})

/** Adds the files of a bundle to a list, for the notices of another that is shipped with it. */
export const bundledFiles = (files) => ({
  name: "bundled-files",
  generateBundle: (_options, bundle) => void files.push(...Object.values(bundle).flatMap((out) => out.moduleIds ?? [])),
})

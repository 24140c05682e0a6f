import { existsSync } from "node:fs"
import { posix } from "node:path"
import { mayDeclareDependencies } from "@glacis/adapters-formats/inventory/manifests/kinds"
import { isWrittenByBuilds } from "@glacis/adapters-formats/inventory/manifests/lock"
import { looksLikeLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { type Walk, walk } from "@glacis/adapters-installers/project/walk"
import { absolute, Exclusions, foldersUpFrom, ignoreFileName } from "./exclusions.ts"
import { gitIgnoredBelow } from "./git-ignored.ts"

export const maxFolders = 500_000

/** Nothing in such a folder is a gap, so the search of a huge one may stop early. */
const maxFoldersLeftOut = 20_000

export interface Search extends Walk {
  readonly excluded: ReadonlyArray<string>
  /** The folders that git ignores and that hold lockfiles, which were not read. */
  readonly ignored: ReadonlyArray<{ readonly path: string; readonly lockfiles: number }>
  readonly exclusions: Exclusions
}

const filesLeftOutIn = (folder: string): ReadonlyArray<string> =>
  walk(folder, { wants: mayDeclareDependencies, mostFolders: maxFoldersLeftOut, entersFolder: (_, isLink) => !isLink })
    .files

/** Every file below a folder that may declare dependencies of the project. Throws for a `.glacisignore` that cannot be read. */
export const searchFolder = (root: string, exclude: ReadonlyArray<string>, mostFolders = maxFolders): Search => {
  const exclusions = new Exclusions(root, exclude)
  const gitIgnored = new Set<string>()
  const [excludedFolders, ignoredFolders]: [Array<string>, Array<string>] = [[], []]
  const found = walk(root, {
    wants: mayDeclareDependencies,
    mostFolders,
    onEnter: (folder, names) => {
      if (names.includes(ignoreFileName)) exclusions.readIgnoreFile(folder)
      if (names.includes(".git") || absolute(folder) === absolute(root))
        for (const path of gitIgnoredBelow(folder)) gitIgnored.add(path)
    },
    entersFolder: (folder, isLink) => {
      if (exclusions.has(folder, true)) excludedFolders.push(folder)
      else if (!gitIgnored.has(folder)) return true
      else if (!isLink) ignoredFolders.push(folder)
      return false
    },
  })
  const ignored = ignoredFolders.map((path) => ({ path, files: filesLeftOutIn(path).filter(looksLikeLockfile) }))
  const files = [...found.files, ...ignored.flatMap((folder) => folder.files.filter(isWrittenByBuilds))].sort()
  return {
    ...found,
    files: files.filter((path) => !exclusions.has(path)),
    excluded: [...files.filter((path) => exclusions.has(path)), ...excludedFolders.flatMap(filesLeftOutIn)],
    ignored: ignored
      .map(({ path, files: held }) => ({ path, lockfiles: held.filter((file) => !isWrittenByBuilds(file)).length }))
      .filter(({ lockfiles }) => lockfiles > 0),
    exclusions,
  }
}

/** Where a project's own files lie, and where its builds write an SBOM or a list of packages. */
const projectFolders = ["", "requirements", "target", "gradle", "build/reports", "build/reports/cyclonedx"]

/** The files in and above a folder, among which is the lockfile of the workspace that it belongs to. */
export const filesAround = (folder: string): ReadonlyArray<string> =>
  foldersUpFrom(folder).flatMap((above) => {
    const path = posix.relative(absolute("."), above) || "."
    // Yarn 1 does not lock the members of a workspace, so only their manifests tell them from packages that it lacks.
    const members = existsSync(`${path}/yarn.lock`) && existsSync(`${path}/package.json`) ? filesLeftOutIn(path) : []
    return [
      ...projectFolders.flatMap(
        (inner) => walk(posix.join(path, inner), { wants: mayDeclareDependencies, mostFolders: 1 }).files,
      ),
      ...members.filter((member) => member.endsWith("/package.json")),
    ]
  })

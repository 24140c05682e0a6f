import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import type { InputFile } from "../inventory.ts"
import { toLockfile } from "../read-lockfile.ts"
import type { Projects } from "./coverage.ts"
import { declaresAny } from "./manifest.ts"
import type { ManifestFile } from "./read-manifest.ts"
import { isCovered } from "./unread.ts"

const isWhole = ({ listing }: ManifestFile): boolean =>
  listing?.entries.every((entry) => entry.kind !== "unchecked" || kindOfGap({ code: entry.gap }) === "listed") === true

export const asLockfiles = (manifests: ReadonlyArray<ManifestFile>): ReadonlyArray<InputFile> =>
  manifests.flatMap(({ path, listing }) =>
    listing === undefined ? [] : [{ path, bytes: new Uint8Array(), read: toLockfile(path, listing) }],
  )

/** The manifests that list all their packages, and so are as good as lockfiles. */
export const wholeListings = (manifests: ReadonlyArray<ManifestFile>): ReadonlyArray<InputFile> =>
  asLockfiles(manifests.filter(isWhole))

/**
 * Whether a manifest that lists only a part of its packages is the best that there is. One that is shared, as a version
 * catalogue, is needed as long as any of the builds that use it has no lockfile or SBOM.
 */
export const isNeeded = (manifest: ManifestFile, projects: Projects): boolean => {
  const users = (manifest.isShared ? projects.manifestsInAndBelow(projects.folderOf(manifest)) : []).filter(
    (other) => other.kind.lockedBy === manifest.kind.lockedBy && declaresAny(other),
  )
  return (users.length > 0 ? users : [manifest]).some((each) => !isCovered(each, projects.coverageOf(each)))
}

/** Those of `files` that are among the manifests, each with the reader for the packages that it names itself. */
export const withDirectReaders = (
  manifests: ReadonlyArray<ManifestFile>,
  files: ReadonlyArray<InputFile>,
): ReadonlyArray<InputFile> => {
  const readers = new Map(manifests.map(({ path, kind, fault }) => [path, fault ? undefined : kind.directReader]))
  return files.flatMap((file) => (readers.get(file.path) ? { ...file, fallback: readers.get(file.path) } : []))
}

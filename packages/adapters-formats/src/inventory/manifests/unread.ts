import type { Unchecked } from "@glacis/domain/inventory/inventory"
import { distinct } from "@glacis/domain/kernel/lenient"
import { type Coverage, foldersFrom, type Projects } from "./coverage.ts"
import { lockCommands } from "./kinds.ts"
import type { Dependency } from "./manifest.ts"
import type { ManifestFile } from "./read-manifest.ts"

const shownNames = 5

const namesOf = (dependencies: ReadonlyArray<Dependency>): string => {
  const names = distinct(dependencies.map(({ name }) => name.slice(0, 100)))
  const more = names.length > shownNames ? ` and ${names.length - shownNames} more` : ""
  return names.slice(0, shownNames).join(", ") + more
}

export const isCovered = ({ fault }: ManifestFile, { locks, missing }: Coverage): boolean =>
  fault === undefined && locks.length > 0 && missing.length === 0

const explain = (manifest: ManifestFile, projects: Projects): { readonly reason: string; readonly remedy: string } => {
  const { kind, fault } = manifest
  const { remedy } = kind
  if (fault !== undefined) return { reason: `${fault}, so its dependencies are unknown`, remedy: "Mend the file." }
  if (kind.isUnknownFormat) return { reason: "declares dependencies in a format that Glacis does not read", remedy }
  const { locks, missing } = projects.coverageOf(manifest)
  const [lock] = locks
  if (lock !== undefined) {
    const command = lockCommands.get(lock.format)
    return {
      reason: `asks for what ${lock.path} does not hold: ${namesOf(missing)}`,
      remedy:
        command === undefined ? `Write ${lock.path} again, with these.` : `Run \`${command}\` beside ${lock.path}.`,
    }
  }
  // The top of a workspace tells which tool its members use.
  const above = foldersFrom(projects.folderOf(manifest))
    .flatMap((folder) => projects.manifestsIn(folder))
    .filter((other) => other.kind.ecosystem === kind.ecosystem)
  const unreadLock = above.find((other) => other.kind.twin !== undefined)
  if (unreadLock !== undefined)
    return { reason: `is locked by ${unreadLock.path}, which Glacis does not read`, remedy: unreadLock.kind.remedy }
  const toolsRemedy = [manifest, ...above].find((other) => other.kind === kind && other.remedy !== undefined)?.remedy
  const reason = kind.directReader
    ? "has no lockfile or SBOM, so only the packages that it names were checked, and not what they bring"
    : "declares dependencies, and no lockfile or SBOM covers it"
  return { reason, remedy: toolsRemedy ?? remedy }
}

export const toUnread = (manifest: ManifestFile, projects: Projects): Unchecked => ({
  name: manifest.path,
  file: manifest.path,
  local: false,
  gap: "unread_dependencies",
  ...explain(manifest, projects),
})

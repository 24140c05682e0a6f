import { keepsFlavour } from "../../packages/versions/flavour.ts"
import { readVersion } from "../../packages/versions/version.ts"
import type { Need } from "./catalogue.ts"
import type { Knowledge } from "./knowledge.ts"
import type { FixableProject } from "./project.ts"
import type { Edge, Release } from "./tree.ts"

/** A project, and what is known of its registry and policy. */
export interface Setting {
  readonly project: FixableProject
  readonly known: Knowledge
  /** For a release, the parent at which the last attempt to move it ended. The next starts there, and so fails early. */
  readonly stuckAt: Map<string, string>
}

/** The versions that a release may move to, best first. Only malware may go back. */
export const candidatesFor = ({ known }: Setting, from: Release): ReadonlyArray<string> => {
  const current = readVersion(known.scheme, from.version)
  if (current === undefined) return []
  const all = known.versionsOf(from.name)
  const isOnPrerelease = all.some(({ text, prerelease }) => prerelease && text === from.version)
  const usable = all.filter(
    ({ text, prerelease }) => (isOnPrerelease || !prerelease) && keepsFlavour(from.version, text),
  )
  const onSide = (sign: number) =>
    usable.filter(({ parsed }) => Math.sign(known.scheme.compare(parsed, current.parsed)) === sign)
  const isMalware = known.standingOf(from).findings.some(({ malware }) => malware)
  return [...onSide(1), ...(isMalware ? onSide(-1).reverse() : [])]
    .sort((a, b) => Number(a.deprecated || a.prerelease) - Number(b.deprecated || b.prerelease))
    .map(({ text }) => text)
}

/** Why a release cannot come into the project. */
export const obstacleTo = ({ project, known }: Setting, release: Release): string | undefined => {
  const [{ stop }, metadata] = [known.standingOf(release), known.metadataOf(release)]
  if (stop !== undefined) return `is stopped by the policy: ${stop}`
  if (metadata === undefined) return `cannot be looked up: ${known.failureOf(release)}`
  if (metadata.needsBuild) return "has no wheel, and would have to be built"
  const { runtime } = metadata
  return project.runtime && runtime && !project.ranges.fits(project.runtime, runtime)
    ? `needs Python ${runtime}, and the project runs on ${project.runtime}`
    : undefined
}

/** Of several needs of one package, as for different platforms, the one that a version in use satisfies. */
export const needFor = ({ project }: Setting, needs: ReadonlyArray<Need>, used: Release): Need | undefined => {
  const named = needs.filter(({ name }) => name === used.name)
  return named.find(({ range }) => project.ranges.fits(used.version, range)) ?? named.at(-1)
}

/** Whether an edge's range has room for a version. A parent of which nothing is known has room for none. */
export const allows = (setting: Setting, { parent, link }: Edge, version: string): boolean => {
  const { fits } = setting.project.ranges
  if (link.range !== undefined) return fits(version, link.range)
  const metadata = parent && setting.known.metadataOf(parent)
  if (metadata === undefined) return false
  const need = needFor(setting, metadata.needs, link)
  return need === undefined || fits(version, need.range)
}

/** The version that a new dependency gets: the newest without findings, or else the newest that may be installed. */
export const pickFor = (setting: Setting, { name, range }: Need, order: "newest" | "oldest"): string | undefined => {
  const { project, known } = setting
  const named = project.ranges.named?.(range)
  const fitting = named ? [] : known.versionsOf(name).filter(({ text }) => project.ranges.fits(text, range))
  const ordered = (order === "newest" ? fitting.toReversed() : fitting)
    .toSorted((a, b) => Number(a.deprecated || a.prerelease) - Number(b.deprecated || b.prerelease))
    .map(({ text }) => text)
  const isOpen = (version: string): boolean => obstacleTo(setting, { name, version }) === undefined
  const isClean = (version: string): boolean => known.standingOf({ name, version }).findings.length === 0
  const [first = named] = ordered
  // The first nearly always does, and then the others need no verdict.
  if (first === undefined || (isOpen(first) && (named || isClean(first)))) return first
  const [clean] = known.passing(ordered, (version) => isClean(version) && isOpen(version))
  const [open] = clean === undefined ? known.passing(ordered, isOpen) : [clean]
  return open
}

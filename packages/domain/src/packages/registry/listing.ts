import { Record as Records } from "effect"
import { conventions, type Ecosystem } from "../ecosystem.ts"
import { readVersion } from "../versions/version.ts"
import type { Listing, Release } from "./registry.ts"

/** Two spellings of one version differ only in zeros, letters, punctuation and what follows a `+`. */
const significantDigits = (version: string): string => version.replace(/\+.*|[^1-9]/gs, "")

/** Whether these are its `significantDigits`. Most of a listing's versions are ruled out at their first characters. */
const hasDigits = (version: string, digits: string): boolean => {
  let matched = 0
  for (let at = 0; at < version.length && version[at] !== "+"; at++) {
    const character = version.charAt(at)
    if (character >= "1" && character <= "9" && character !== digits[matched++]) return false
  }
  return matched === digits.length
}

/** By the ecosystem's idea of equality, in which PyPI's `1.0` is `1.0.0`. */
export const findRelease = (ecosystem: Ecosystem, listing: Listing, version: string): Release | undefined => {
  // From the end, since registries list the newest last and those are asked for most.
  const spelt = listing.releaseSpelt?.(version) ?? listing.releases.findLast((release) => release.version === version)
  if (spelt !== undefined) return spelt
  const scheme = conventions[ecosystem].versions
  const wanted = readVersion(scheme, version)
  if (wanted === undefined) return undefined
  // Parsing thousands of versions would cost milliseconds for each release that is not listed.
  const digits = significantDigits(version)
  return listing.releases.find((release) => {
    const listed = hasDigits(release.version, digits) ? readVersion(scheme, release.version) : undefined
    return listed !== undefined && scheme.compare(listed.parsed, wanted.parsed) === 0
  })
}

/** Whether the registry could tell more, if it were asked for this very version. */
export const isIncomplete = ({ licenseOnRequest, publishedAt, hostAsked }: Release): boolean =>
  licenseOnRequest === true || (publishedAt === undefined && hostAsked !== true)

/** The latest time at which a release without a date can have been published. */
export const publishedBy = ({ existedAt }: Release): number | undefined =>
  existedAt && Object.values(existedAt).reduce((a, b) => Math.min(a, b))

const withLearnt = (fresh: Release, earlier: Release): Release => {
  const { licenseOnRequest, ...rest } = fresh
  const licensed = licenseOnRequest && !earlier.licenseOnRequest ? { ...rest, license: earlier.license } : fresh
  if (fresh.existedAt === undefined) return licensed
  const before = new Map(Object.entries(earlier.existedAt ?? {}))
  const existedAt = Records.map(fresh.existedAt, (at, file) => Math.min(at, before.get(file) ?? at))
  return { ...licensed, existedAt, ...(earlier.hostAsked && { hostAsked: true }) }
}

/**
 * Carries licences and evidence of age over from the earlier listing. They never change, and are slow to obtain again.
 */
export const keepLearnt = (fresh: Listing, earlier: Listing | null | undefined): Listing => {
  if (!earlier) return fresh
  const known = new Map(earlier.releases.map((release) => [release.version, release]))
  const releases = fresh.releases.map((release) => {
    const before = known.get(release.version)
    return before === undefined ? release : withLearnt(release, before)
  })
  const { maintainers = earlier.maintainers, repository = earlier.repository } = fresh
  return { ...fresh, releases, maintainers, repository }
}

import { Record as Records } from "effect"
import { memoised } from "../../kernel/memoised.ts"
import { conventions, type Ecosystem } from "../ecosystem.ts"
import { sameVersion } from "../versions/version.ts"
import type { Listing, Release } from "./registry.ts"

const finders = new WeakMap<Listing, (version: string) => Release | null>()

/** By the ecosystem's idea of equality, in which PyPI's `1.0` is `1.0.0`. */
export const findRelease = (ecosystem: Ecosystem, listing: Listing, version: string): Release | undefined => {
  let find = finders.get(listing)
  if (find === undefined) {
    const { releases } = listing
    const scheme = conventions[ecosystem].versions
    find = memoised(
      100,
      (wanted) =>
        releases.find((release) => release.version === wanted) ??
        releases.find((release) => sameVersion(scheme, release.version, wanted)) ??
        null,
    )
    finders.set(listing, find)
  }
  return find(version) ?? undefined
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

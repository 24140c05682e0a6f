import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Listing } from "@glacis/domain/packages/registry/registry"
import * as pep440 from "@renovatebot/pep440"
import { clean, maxSatisfying, satisfies, validRange } from "semver"

const versionsOf = ({ releases }: Listing, withDeprecated: boolean): Array<string> =>
  releases.flatMap(({ version, deprecated }) => (withDeprecated || deprecated === undefined ? [version] : []))

/** Like npm: `latest` if it fits, else the highest that is not deprecated, else the highest. */
const pickFromNpm = (listing: Listing, range: string): string | undefined => {
  const tags = new Map(Object.entries(listing.tags))
  if (validRange(range) === null) return tags.get(range)
  const current = versionsOf(listing, false)
  const latest = current.find((version) => version === tags.get("latest"))
  if (latest !== undefined && (range === "" || range === "*" || satisfies(latest, range))) return latest
  return maxSatisfying(current, range) ?? maxSatisfying(versionsOf(listing, true), range) ?? undefined
}

/** Like pip: the highest that is not yanked. */
const pickFromPypi = (listing: Listing, range: string): string | undefined => {
  const offered = versionsOf(listing, false).filter((version) => pep440.valid(version))
  return pep440.maxSatisfying(offered, range || ">=0") ?? undefined
}

interface RangeSyntax {
  readonly pinned: (range: string) => string | undefined
  readonly fits: (version: string, range: string) => boolean
  readonly pick: (listing: Listing, range: string) => string | undefined
}

/** How each ecosystem's installer turns what the user typed into one version. */
export const resolvers: Readonly<Record<ProxiedEcosystem, RangeSyntax>> = {
  npm: { pinned: (range) => clean(range) ?? undefined, fits: satisfies, pick: pickFromNpm },
  PyPI: { pinned: (range) => /^===?([^,*]+)$/.exec(range)?.[1], fits: pep440.satisfies, pick: pickFromPypi },
}

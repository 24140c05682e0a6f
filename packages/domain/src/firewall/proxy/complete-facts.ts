import { Effect } from "effect"
import { normaliseName } from "../../packages/ecosystem.ts"
import { findRelease } from "../../packages/registry/listing.ts"
import { RegistryFacts } from "../../packages/registry/registry-facts.ts"
import { PackageIndexes } from "./package-index.ts"
import type { VerdictQuery } from "./verdicts.ts"

/** What a proxy's listing lacked, from the registry that this instance may ask about the package. */

const keyOf = ({ ecosystem, name, registry }: VerdictQuery) => ({
  ecosystem,
  name: normaliseName(ecosystem, name),
  registry,
})

/** By file, since PyPI takes new files for an old release. */
export const withDates = Effect.fnUntraced(function* (query: VerdictQuery) {
  const registryFacts = yield* RegistryFacts
  const key = keyOf(query)
  const [answer] = yield* registryFacts.lookUp([key])
  const listing = answer?.listing
  if (listing === undefined) return query
  const packageIndexes = yield* PackageIndexes
  const isFromUpstream = key.registry === undefined
  const index = isFromUpstream ? yield* Effect.orElseSucceed(packageIndexes.open(key), () => undefined) : undefined
  const dates = new Map(index?.files.map(({ file, published_at }) => [file, published_at]))
  const proofs = new Map(listing.releases.flatMap(({ existedAt = {} }) => Object.entries(existedAt)))
  const offers = query.offers.map((releaseFile) => {
    const known = [releaseFile.existed_at, proofs.get(releaseFile.file)].filter((at) => at !== undefined)
    const existed_at = known.length === 0 ? undefined : Math.min(...known)
    return { ...releaseFile, published_at: releaseFile.published_at ?? dates.get(releaseFile.file), existed_at }
  })
  return { ...query, offers }
})

/** PyPI's simple index tells no licence. Its JSON API does, at a call for each release. */
export const withLicenses = Effect.fnUntraced(function* (query: VerdictQuery) {
  const registryFacts = yield* RegistryFacts
  const key = keyOf(query)
  const [answer] = yield* registryFacts.lookUp(query.offers.map(({ version }) => ({ ...key, version })))
  const licenseOf = (version: string) => answer?.listing && findRelease(key.ecosystem, answer.listing, version)?.license
  return {
    ...query,
    offers: query.offers.map((releaseFile) => ({
      ...releaseFile,
      license: releaseFile.license ?? licenseOf(releaseFile.version),
    })),
  }
})

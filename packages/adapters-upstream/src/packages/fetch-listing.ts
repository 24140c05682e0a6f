import type { PackageIndex, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { BadUpstream, isDenied } from "@glacis/domain/kernel/errors"
import { findRelease, isIncomplete, keepLearnt } from "@glacis/domain/packages/registry/listing"
import type { Listing, Release } from "@glacis/domain/packages/registry/registry"
import { Array as Arrays, Clock, Effect } from "effect"
import type { Upstream } from "../firewall/proxy/upstream.ts"
import { readCapped } from "../web/read-body.ts"
import { webFailure } from "../web/web.ts"
import type { Catalogue } from "./catalogue.ts"
import { persistently } from "./persistently.ts"
import { readReleaseDetails } from "./pypi.registry.ts"

/** Records that undated files existed by now. Later, that proves them old enough for a rule on age. */
const seenAt = ({ listing, files }: PackageIndex, now: number): Listing => {
  const undated = Arrays.groupBy(
    files.filter(({ published_at }) => published_at === undefined),
    ({ version }) => ` ${version}`,
  )
  const releases = listing.releases.map((release) => {
    const own = undated[` ${release.version}`]
    return own ? { ...release, existedAt: Object.fromEntries(own.map(({ file }) => [file, now])) } : release
  })
  return { ...listing, releases }
}

const maxDetailsBytes = 8 * 2 ** 20

/** Fetches a package's listing, and then what a registry tells only of one release or file. */
export const listingFetch = ({ cache, clientOf, sourceOf, jsonApiOf, withDates, lastModified }: Catalogue) => {
  /** Many mirrors serve the simple index alone, which tells no licence. */
  const detailsOf = Effect.fnUntraced(
    function* (upstream: Upstream, key: ProxiedPackage, version: string) {
      const api = jsonApiOf(upstream, key)
      if (api === undefined) return undefined
      const url = `${api}/${encodeURIComponent(version)}/json`
      const { response } = yield* clientOf(upstream).get(url, { accept: "application/json" })
      return yield* Effect.tryPromise({
        try: async () => readReleaseDetails(JSON.parse(String(await readCapped(response.body, maxDetailsBytes)))),
        catch: (error) => new BadUpstream({ detail: webFailure(url, error).detail }),
      })
    },
    Effect.scoped,
    Effect.catchTags({
      NotFound: () => Effect.undefined,
      BadUpstream: (error) => (isDenied(error) ? Effect.undefined : Effect.fail(error)),
    }),
  )

  const withLastModified = Effect.fnUntraced(function* (upstream: Upstream, index: PackageIndex, release: Release) {
    const [[file, seen] = []] = Object.entries(release.existedAt ?? {})
    const located = file === undefined ? undefined : index.locate(file)
    if (located === undefined || seen === undefined) return { ...release, hostAsked: true as const }
    const at = yield* Effect.catchTag(lastModified(clientOf(upstream), located.url), "NotFound", () => Effect.undefined)
    const existedAt = { ...release.existedAt, [located.releaseFile.file]: Math.min(seen, at ?? seen) }
    return { ...release, existedAt, hostAsked: true as const }
  })

  /** A request that fails here costs only its own fact, and is made again later. */
  const completed = Effect.fnUntraced(function* (
    { upstream, key, index }: { upstream: Upstream; key: ProxiedPackage; index: PackageIndex },
    listing: Listing,
    version: string,
  ) {
    const found = findRelease(key.ecosystem, listing, version)
    if (found === undefined || !isIncomplete(found)) return listing
    const asksHost = found.publishedAt === undefined && !found.hostAsked
    const dated = asksHost
      ? yield* Effect.orElseSucceed(persistently(withLastModified(upstream, index, found)), () => found)
      : found
    const details = found.licenseOnRequest
      ? yield* Effect.orElseSucceed(persistently(detailsOf(upstream, key, found.version)), () => null)
      : null
    const { licenseOnRequest: _asked, ...rest } = dated
    const release = details === null ? dated : { ...rest, license: details?.license }
    return {
      ...listing,
      releases: listing.releases.map((other) => (other === found ? release : other)),
      maintainers: details?.maintainers ?? listing.maintainers,
      repository: details?.repository ?? listing.repository,
    }
  })

  return Effect.fnUntraced(
    function* (upstream: Upstream, key: ProxiedPackage, versions: ReadonlyArray<string>, earlier?: Listing) {
      const releasesIn = (listing: Listing) => versions.map((version) => findRelease(key.ecosystem, listing, version))
      const answers =
        earlier?.releases.every(({ publishedAt }) => publishedAt !== undefined) &&
        releasesIn(earlier).every((release) => release === undefined || !isIncomplete(release))
      const copy = yield* cache.current(
        sourceOf(upstream, key),
        ({ listing }) => !releasesIn(listing).includes(undefined),
        answers ? earlier?.validators : undefined,
      )
      if (copy === undefined) return earlier ?? null
      const index = yield* withDates(upstream, key, copy.index)
      let listing = keepLearnt(
        { ...seenAt(index, yield* Clock.currentTimeMillis), validators: copy.validators },
        earlier,
      )
      for (const version of versions.length > 0 ? versions : Arrays.fromNullishOr(listing.latestStable))
        listing = yield* completed({ upstream, key, index }, listing, version)
      return listing
    },
    Effect.catchTag("NotFound", () => Effect.succeed(null)),
  )
}

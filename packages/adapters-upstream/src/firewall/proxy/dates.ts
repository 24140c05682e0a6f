import type { Located, PackageIndex } from "@glacis/domain/firewall/proxy/package-index"
import { Array as Arrays, Clock, Effect, Struct } from "effect"
import { LRUCache } from "lru-cache"
import { earliest, timeOf } from "../../packages/registry-fields.ts"
import type { IndexCache, IndexSource } from "./index-cache.ts"
import { indexFiles } from "./read-index.ts"
import { headerOf, type UpstreamClient } from "./upstream.ts"

/** Where a mirror's listing has no dates, they or a proof of age come from elsewhere. */

const lacksDates = ({ files }: PackageIndex): boolean => files.some(({ published_at }) => published_at === undefined)

/** Another file of the same name must not lend its date. Hashes of different kinds cannot be compared. */
const mayBeSame = ({ integrity: ours }: Located, { integrity: theirs }: Located): boolean =>
  ours === undefined || theirs === undefined || ours === theirs || ours.split("-")[0] !== theirs.split("-")[0]

const withDatesOf = (index: PackageIndex, dated: PackageIndex): PackageIndex => {
  const twins = new Map(dated.files.map(({ file }) => [file, dated.locate(file)]))
  const files = index.files
    .flatMap(({ file }) => index.locate(file) ?? [])
    .map((located): Located => {
      const twin = twins.get(located.releaseFile.file)
      if (located.releaseFile.published_at !== undefined || twin === undefined || !mayBeSame(located, twin))
        return located
      return { ...located, releaseFile: { ...located.releaseFile, published_at: twin.releaseFile.published_at } }
    })
  const byVersion = Arrays.groupBy(files, ({ releaseFile }) => ` ${releaseFile.version}`)
  const releases = index.listing.releases.map((release) => ({
    ...release,
    publishedAt:
      release.publishedAt ??
      earliest(byVersion[` ${release.version}`]?.map(({ releaseFile }) => releaseFile.published_at) ?? []),
  }))
  const createdAt = index.listing.createdAt ?? dated.listing.createdAt
  const revision = `${index.revision}+${dated.revision}`
  return { ...index, ...indexFiles(files), revision, listing: { ...index.listing, releases, createdAt } }
}

const askAgainMillis = 60_000

const mostFilledFiles = 200_000

/** What filling changes of an index. It leaves out `render`, which would keep the index's rows in memory. */
type Filled = Pick<PackageIndex, "files" | "locate" | "listing" | "revision">

/** Fills the dates that an index lacks from other listings of the package. */
export const dateFiller = (cache: IndexCache) => {
  const byRevision = new LRUCache<string, { readonly filled: Filled; readonly until: number }>({
    maxSize: mostFilledFiles,
    sizeCalculation: ({ filled }) => filled.files.length + 1,
  })
  return Effect.fnUntraced(function* (given: PackageIndex, sources: ReadonlyArray<IndexSource>) {
    if (sources.length === 0 || !lacksDates(given)) return given
    const [now, known] = [yield* Clock.currentTimeMillis, byRevision.get(given.revision)]
    if (known !== undefined && now < known.until) return { ...given, ...known.filled }
    let index = given
    for (const source of sources) {
      if (!lacksDates(index)) break
      const dated = yield* Effect.catchTags(cache.open(source), {
        NotFound: () => Effect.undefined,
        BadUpstream: ({ detail }) =>
          Effect.as(Effect.logWarning(`No dates for ${source.key.name}: ${detail}`), undefined),
      })
      if (dated !== undefined) index = withDatesOf(index, dated)
    }
    const until = lacksDates(index) ? now + askAgainMillis : Number.POSITIVE_INFINITY
    byRevision.set(given.revision, { filled: Struct.pick(index, ["files", "locate", "listing", "revision"]), until })
    return index
  })
}

/** Asks for a file's first byte, since a signed link is good for GET alone. */
export const lastModifiedAsker = () => {
  const answers = new LRUCache<string, { readonly at: number | undefined }>({ max: 20_000, ttl: 10 * askAgainMillis })
  return Effect.fnUntraced(function* (client: UpstreamClient, url: string) {
    const known = answers.get(url)
    if (known !== undefined) return known.at
    const { response } = yield* client.get(url, { range: "bytes=0-0" })
    const at = timeOf(headerOf(response, "last-modified"))
    answers.set(url, { at })
    return at
  }, Effect.scoped)
}

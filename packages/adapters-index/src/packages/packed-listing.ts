import type { Listing, Release, StoredListing } from "@glacis/domain/packages/registry/registry"

/**
 * A scan asks each listing about one of its hundreds of releases, and parsing them all would take longer than the rest
 * of the scan. So a listing is kept as lines of JSON: a header, and then `[version, traits, publishedAt]` for each
 * release, where `traits` is a place in the header's list of what releases have in common.
 */
type Traits = Omit<Release, "version" | "publishedAt">
type Line = readonly [version: string, traits: number, publishedAt?: number]

interface Header {
  readonly fetchedAt: number
  readonly summary: Omit<Listing, "releases"> | null
  readonly traits: ReadonlyArray<Traits>
}

export const packListing = ({ listing, fetchedAt }: StoredListing): string => {
  if (listing === null) return JSON.stringify({ fetchedAt, summary: null, traits: [] } satisfies Header)
  const { releases, ...summary } = listing
  const places = new Map<string, number>()
  const traits: Array<Traits> = []
  const lines = releases.map(({ version, publishedAt, ...rest }) => {
    const text = JSON.stringify(rest)
    const place = places.get(text) ?? traits.push(rest) - 1
    places.set(text, place)
    return JSON.stringify((publishedAt === undefined ? [version, place] : [version, place, publishedAt]) satisfies Line)
  })
  return [JSON.stringify({ fetchedAt, summary, traits } satisfies Header), ...lines].join("\n")
}

const lineFrom = (text: string, start: number): string => {
  const end = text.indexOf("\n", start)
  return end === -1 ? text.slice(start) : text.slice(start, end)
}

export const unpackListing = (text: string): StoredListing => {
  const { fetchedAt, summary, traits }: Header = JSON.parse(lineFrom(text, 0))
  if (summary === null) return { listing: null, fetchedAt }
  const toRelease = (line: string): Release => {
    const [version, place, publishedAt]: Line = JSON.parse(line)
    return publishedAt === undefined ? { version, ...traits[place] } : { version, publishedAt, ...traits[place] }
  }
  const releaseSpelt = (version: string): Release | undefined => {
    const at = text.lastIndexOf(`\n[${JSON.stringify(version)},`)
    return at === -1 ? undefined : toRelease(lineFrom(text, at + 1))
  }
  let releases: ReadonlyArray<Release> | undefined
  const listing: Listing = {
    ...summary,
    get releases() {
      releases ??= text.split("\n").slice(1).map(toRelease)
      return releases
    },
  }
  // Not enumerable, so that a copy with other releases does not take it along.
  return { listing: Object.defineProperty(listing, "releaseSpelt", { value: releaseSpelt }), fetchedAt }
}

import { ListingStore, type StoredListing } from "@glacis/domain/packages/registry/registry"
import { type IndexRecord, listingKey } from "@glacis/domain/policy/lookup-index/records"
import { Effect } from "effect"
import { draftSuffix, publish } from "../files/checked-file.ts"
import { newEntryPath } from "../files/journal.ts"
import type { LookupIndex } from "../files/open-index.ts"
import type { Segment } from "../files/read-segment.ts"
import { createSegment } from "../files/write-segment.ts"
import { reading } from "../policy/lookups.ts"
import { packListing, unpackListing } from "./packed-listing.ts"

const journalListings = (folder: string, fetched: ReadonlyMap<string, StoredListing>): void => {
  const path = newEntryPath(folder, "listings")
  const writer = createSegment(path + draftSuffix)
  try {
    for (const [key, stored] of fetched) writer.add([[key, packListing(stored)]])
    writer.finish()
  } finally {
    writer.close()
  }
  publish(path + draftSuffix, path)
}

export const listingOf = ([key, text]: IndexRecord) => {
  const [ecosystem = "", name = "", ...registry] = key.split(" ")
  return { ecosystem, name, registry: registry.join(" "), stored: text === null ? null : unpackListing(text) }
}

/**
 * The index's listings, and over them those that commands have fetched since, which wait in the journal. What this
 * command fetches joins them when the scope closes: a kill before that costs only another fetch.
 */
export const journalledListings = Effect.fnUntraced(function* (
  index: Pick<LookupIndex, "get">,
  waiting: ReadonlyArray<Segment>,
  folder: string,
) {
  const known = new Map<string, StoredListing | undefined>()
  const fetched = new Map<string, StoredListing>()

  const newest = (key: string): StoredListing | undefined => {
    if (known.has(key)) return known.get(key)
    let found = index.get("listings", key)
    for (const segment of waiting) {
      const text = segment.get(key)
      const other = text ? unpackListing(text) : undefined
      if (other !== undefined && (found === undefined || other.fetchedAt >= found.fetchedAt)) found = other
    }
    known.set(key, found)
    return found
  }

  yield* Effect.addFinalizer(() =>
    Effect.try(() => fetched.size > 0 && journalListings(folder, fetched)).pipe(
      Effect.catch(({ cause }) => Effect.logWarning(`Could not keep the registries' facts: ${cause}`)),
    ),
  )
  return ListingStore.of({
    find: (keys) => reading(() => keys.map((key) => newest(listingKey(key)))),
    save: (key, stored) =>
      Effect.sync(() => {
        known.set(listingKey(key), stored)
        fetched.set(listingKey(key), stored)
      }),
  })
})

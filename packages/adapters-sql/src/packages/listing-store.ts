import {
  type Listing,
  type ListingKey,
  ListingStore,
  type StoredListing,
} from "@glacis/domain/packages/registry/registry"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { LRUCache } from "lru-cache"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { Revisions } from "../database/revisions.ts"

const cachedReleases = 1_000_000

/** What a cache entry costs beside its releases, counted in releases. */
const entryOverhead = 10

const idOf = ({ ecosystem, name, registry }: ListingKey): string => `${ecosystem} ${name} ${registry}`

export const listingStoreLayer = Layer.effect(
  ListingStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { invalidating } = yield* Revisions
    // Not tied to a shared revision: listings arrive all day, which would keep the cache empty. A replica that misses
    // another's write just asks the registry itself.
    const cache = new LRUCache<string, { readonly stored: StoredListing | undefined }>({
      maxSize: cachedReleases,
      sizeCalculation: ({ stored }) => entryOverhead + (stored?.listing?.releases.length ?? 0),
    })

    const load = Effect.fnUntraced(function* (keys: ReadonlyArray<ListingKey>) {
      const rows = yield* sql<ListingKey & { readonly listing: Listing | null; readonly fetchedAt: Date }>`
        SELECT * FROM registry_listing
        JOIN unnest(
          ${keys.map(({ ecosystem }) => ecosystem)}::text[],
          ${keys.map(({ name }) => name)}::text[],
          ${keys.map(({ registry }) => registry)}::text[]
        ) AS wanted (ecosystem, name, registry) USING (ecosystem, name, registry)`
      const found = new Map(
        rows.map((row) => [idOf(row), { listing: row.listing, fetchedAt: row.fetchedAt.getTime() }]),
      )
      // An entry that was saved while this query ran is newer, and is kept.
      for (const id of keys.map(idOf)) if (!cache.has(id)) cache.set(id, { stored: found.get(id) })
      return found
    }, orUnavailable)

    return ListingStore.of({
      find: Effect.fnUntraced(function* (keys) {
        const hits = keys.map((key) => cache.get(idOf(key)))
        const missing = keys.filter((_, index) => hits[index] === undefined)
        const loaded = missing.length === 0 ? undefined : yield* load(missing)
        return keys.map((key, index) => hits[index]?.stored ?? loaded?.get(idOf(key)))
      }),

      save: Effect.fnUntraced(function* (key, stored) {
        yield* invalidating(sql`
          INSERT INTO registry_listing (ecosystem, name, registry, listing, fetched_at)
          VALUES (${key.ecosystem}, ${key.name}, ${key.registry}, ${toJson(stored.listing)}::json, ${new Date(stored.fetchedAt)})
          ON CONFLICT (ecosystem, name, registry)
          DO UPDATE SET listing = excluded.listing, fetched_at = excluded.fetched_at`)
        cache.set(idOf(key), { stored })
      }, orUnavailable),
    })
  }),
)

import { createHmac } from "node:crypto"
import { type IndexedOrganization, IndexSource } from "@glacis/domain/policy/lookup-index/index-source"
import type { IndexPart, IndexRecord } from "@glacis/domain/policy/lookup-index/records"
import { Array as Arrays, Effect, Layer, Redacted, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { isSample, sourceStates } from "../../sync/states.ts"
import { partsOf } from "./parts.ts"

export const indexSourceLayer = (secret: Redacted.Redacted) =>
  Layer.effect(
    IndexSource,
    Effect.map(SqlClient.SqlClient, (sql) => {
      const parts = partsOf(sql, (value) =>
        createHmac("sha256", Redacted.value(secret)).update(`indicator:${value}`).digest("base64url").slice(0, 16),
      )

      const recordsOf = (part: IndexPart, keys: ReadonlyArray<string>) =>
        Stream.fromIterable(Arrays.chunksOf(keys, parts[part].keysAtOnce)).pipe(
          Stream.mapEffect((page) =>
            Effect.map(parts[part].load(page), (found) =>
              page.map((key): IndexRecord => [key, found.get(key) ?? null]),
            ),
          ),
          Stream.flattenIterable,
        )

      // As one value, since the driver would take longer over 300,000 rows than the database does.
      const keysOf = (part: IndexPart) =>
        sql<{
          keys: ReadonlyArray<string> | null
        }>`SELECT json_agg(key) AS keys FROM (${parts[part].keys}) AS each`.pipe(
          Effect.map(([row]) => row?.keys ?? []),
          orUnavailable,
        )

      return IndexSource.of({
        head: Effect.gen(function* () {
          const flags = yield* sql<{ name: string; enabled: boolean }>`SELECT name, enabled FROM flag`
          return {
            sources: [...(yield* sourceStates(sql)).values()],
            sample: yield* isSample(sql),
            isEmpty: (yield* sql`SELECT 1 FROM advisory LIMIT 1`).length === 0,
            flags: flags.map(({ name, enabled }) => [name, enabled] as const),
          }
        }).pipe(orUnavailable),
        organizations: orUnavailable(
          sql<IndexedOrganization>`SELECT id, name, tier::text, is_default FROM organization ORDER BY created_at`,
        ),
        records: (part) => Stream.unwrap(Effect.map(keysOf(part), (keys) => recordsOf(part, keys))),
        recordsOf,
      })
    }),
  )

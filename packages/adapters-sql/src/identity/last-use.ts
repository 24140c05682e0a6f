import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Clock, Effect } from "effect"
import type { SqlClient } from "effect/sql"
import { LRUCache } from "lru-cache"
import { orUnavailable } from "../database/errors.ts"

const lastUseMillis = 60_000

const columnsOf = {
  api_key: { key: "id", usedAt: "last_used_at" },
  internal_key: { key: "id", usedAt: "last_used_at" },
  device: { key: "key_digest", usedAt: "last_seen_at" },
}

/** Notes that a key was used, at most once a minute, so that a read does not cost a write. */
export const lastUseMarker = (sql: SqlClient.SqlClient, table: keyof typeof columnsOf) => {
  const { key, usedAt } = columnsOf[table]
  const markedAt = new LRUCache<string, number>({ max: 10_000 })
  return (id: string): Effect.Effect<void, Unavailable> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      if (now - (markedAt.get(id) ?? 0) < lastUseMillis) return Effect.void
      markedAt.set(id, now)
      return Effect.asVoid(
        orUnavailable(sql`UPDATE ${sql(table)} SET ${sql(usedAt)} = ${new Date(now)} WHERE ${sql(key)} = ${id}`),
      )
    })
}

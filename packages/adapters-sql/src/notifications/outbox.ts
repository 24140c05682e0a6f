import { hash } from "node:crypto"
import { type Message, Outbox } from "@glacis/domain/notifications/outbox"
import { Clock, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { groupCommit } from "../database/group-commit.ts"
import { toJson } from "../database/json.ts"

export const outboxLayer = Layer.effect(
  Outbox,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const enqueue = yield* groupCommit(
      Effect.fnUntraced(function* (groups: ReadonlyArray<ReadonlyArray<Message>>) {
        const now = new Date(yield* Clock.currentTimeMillis)
        const rows = groups.flat().map(({ orgId, target, notice }) => ({ org_id: orgId, target, notice }))
        yield* orUnavailable(sql`
            INSERT INTO outbox (org_id, target, notice, created_at, next_attempt_at)
            SELECT org_id, target, notice, ${now}, ${now} FROM json_populate_recordset(NULL::outbox, ${toJson(rows)})`)
        return (): void => undefined
      }),
    )

    return Outbox.of({
      enqueue: (messages) => (messages.length === 0 ? Effect.void : enqueue(messages)),

      enqueueUntold: (orgId, news, since, compose) =>
        Effect.gen(function* () {
          if (news.length === 0) return []
          const byHash = new Map(news.map((piece) => [hash("sha256", piece.key, "base64url"), piece]))
          // Most calls only repeat what has already been notified, so they end with this read and write nothing.
          const untold = yield* sql<{ key: string }>`
              SELECT asked.key FROM json_array_elements_text(${toJson([...byHash.keys()])}) asked (key)
              WHERE NOT EXISTS (
                SELECT 1 FROM told_news t WHERE org_id = ${orgId} AND t.key = asked.key AND told_at > ${new Date(since)})`
          if (untold.length === 0) return []
          const now = new Date(yield* Clock.currentTimeMillis)
          // In the order of the keys, so that racing calls cannot deadlock.
          return yield* sql<{ key: string }>`
              INSERT INTO told_news (org_id, key, told_at)
              SELECT ${orgId}::uuid, key, ${now}::timestamptz
              FROM json_array_elements_text(${toJson(untold.map(({ key }) => key))}) asked (key) ORDER BY key
              ON CONFLICT (org_id, key) DO UPDATE SET told_at = excluded.told_at WHERE told_news.told_at <= ${new Date(since)}
              RETURNING key`.pipe(
            Effect.map((rows) => new Set(rows.map(({ key }) => key))),
            Effect.map((won) => [...byHash].flatMap(([key, piece]) => (won.has(key) ? [piece] : []))),
            Effect.tap((fresh) => enqueue(compose(fresh))),
            sql.withTransaction,
          )
        }).pipe(orUnavailable),
    })
  }),
)

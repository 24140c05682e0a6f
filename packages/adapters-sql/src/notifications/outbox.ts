import { createHmac, hash } from "node:crypto"
import { type ClaimedMessage, type Message, Outbox, type StoredDelivery } from "@glacis/domain/notifications/outbox"
import { Clock, Effect, Layer, Redacted } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { groupCommit } from "../database/group-commit.ts"
import { toJson } from "../database/json.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { firstRow } from "../database/rows.ts"

const asker = `CASE WHEN notice->>'type' <> 'callback' THEN coalesce(
  (SELECT 'device ' || hostname FROM device WHERE device_id = (notice->'data'->>'device_id')::uuid),
  (SELECT email FROM app_user WHERE app_user.id = (notice->'data'->>'user_id')::uuid)) END`

const failing = "(status = 'pending' AND last_error IS NOT NULL)"

const purgedAtOnce = 5000

export const outboxLayer = (secret: Redacted.Redacted) =>
  Layer.effect(
    Outbox,
    Effect.gen(function* () {
      const sql = yield* SqlClient.SqlClient
      const deliveries = listing<StoredDelivery>(sql, {
        columns: `id, notice->>'type' AS type, target, status, attempts, last_error, ${instantColumn("created_at", "o")},
          ${failing} AS failing,
          CASE WHEN notice->>'type' <> 'callback' THEN notice END AS notice`,
        from: "outbox o",
        order: "o.created_at DESC, id",
      })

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
            // Most calls repeat what was told, and so end with this read.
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

        claim: (limit, until) =>
          Effect.flatMap(Clock.currentTimeMillis, (now) =>
            orUnavailable(sql<ClaimedMessage>`
              WITH due AS MATERIALIZED (
                SELECT id FROM outbox WHERE status = 'pending' AND next_attempt_at <= ${new Date(now)}
                ORDER BY next_attempt_at LIMIT ${limit} FOR UPDATE SKIP LOCKED)
              UPDATE outbox o SET attempts = attempts + 1, next_attempt_at = ${new Date(until)}
              FROM due WHERE o.id = due.id
              RETURNING o.id, org_id, target, notice, attempts, ${sql.literal(instantColumn("created_at", "o"))},
                ${sql.literal(asker)} AS asker`),
          ),

        settle: Effect.fnUntraced(function* ({ id, orgId, target }, outcome) {
          const error = outcome.status === "delivered" ? null : outcome.error.replaceAll("\0", "").slice(0, 500)
          const retryAt = outcome.status === "pending" ? new Date(outcome.retryAt) : null
          yield* sql`
            UPDATE outbox SET status = ${outcome.status}, last_error = ${error},
              next_attempt_at = coalesce(${retryAt}, next_attempt_at)
            WHERE id = ${id} AND status = 'pending'`
          if (outcome.status !== "pending") return
          yield* sql`
            UPDATE outbox SET next_attempt_at = ${new Date(outcome.targetRestsUntil)}, last_error = ${error} WHERE id IN (
              SELECT id FROM outbox
              WHERE status = 'pending' AND next_attempt_at <= ${new Date(yield* Clock.currentTimeMillis)}
                AND org_id = ${orgId} AND target = ${target}
              FOR UPDATE SKIP LOCKED)`
        }, orUnavailable),

        purge: (before) =>
          Effect.forEach(
            [
              sql`DELETE FROM outbox WHERE id IN (
                    SELECT id FROM outbox WHERE status <> 'pending' AND created_at < ${new Date(before)} LIMIT ${purgedAtOnce})
                  RETURNING 1`,
              sql`DELETE FROM told_news WHERE told_at < ${new Date(before)} AND (org_id, key) IN (
                    SELECT org_id, key FROM told_news WHERE told_at < ${new Date(before)} LIMIT ${purgedAtOnce})
                  RETURNING 1`,
            ],
            (batch) => Effect.repeat(batch, { while: (removed) => removed.length === purgedAtOnce }),
            { discard: true },
          ).pipe(orUnavailable),

        list: (orgId, status, page) => {
          const fits =
            status === "failed"
              ? sql`(status = 'failed' OR ${sql.literal(failing)})`
              : equalIfGiven(sql, "status", status)
          return deliveries.page(sql.and([sql`org_id = ${orgId}`, fits]), page)
        },

        signingSecret: (orgId) =>
          Effect.map(firstRow(sql<{ salt: string }>`SELECT salt FROM signing_salt WHERE org_id = ${orgId}`), (row) => {
            const derived = createHmac("sha256", Redacted.value(secret)).update(`webhooks:${orgId}:${row?.salt ?? ""}`)
            return `whsec_${derived.digest("base64")}`
          }),

        rotateSigningSecret: (orgId) =>
          sql`
            INSERT INTO signing_salt (org_id) VALUES (${orgId})
            ON CONFLICT (org_id) DO UPDATE SET salt = excluded.salt`.pipe(Effect.asVoid, orUnavailable),
      })
    }),
  )

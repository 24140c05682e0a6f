import { createHmac } from "node:crypto"
import { type ClaimedMessage, DeliveryStore, type StoredDelivery } from "@glacis/domain/notifications/delivery-store"
import { Clock, Effect, Layer, Redacted } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { firstRow } from "../database/rows.ts"

const requester = `CASE WHEN notice->>'type' <> 'callback' THEN coalesce(
  (SELECT 'device ' || hostname FROM device WHERE device_id = (notice->'data'->>'device_id')::uuid),
  (SELECT email FROM app_user WHERE app_user.id = (notice->'data'->>'user_id')::uuid)) END`

const failing = "(status = 'pending' AND last_error IS NOT NULL)"

const purgedAtOnce = 5000

export const deliveryStoreLayer = (secret: Redacted.Redacted) =>
  Layer.effect(
    DeliveryStore,
    Effect.gen(function* () {
      const sql = yield* SqlClient.SqlClient
      const deliveries = listing<StoredDelivery>(sql, {
        columns: `id, notice->>'type' AS type, target, status, attempts, last_error, ${instantColumn("created_at", "o")},
          ${failing} AS failing,
          CASE WHEN notice->>'type' <> 'callback' THEN notice END AS notice`,
        from: "outbox o",
        order: "o.created_at DESC, id",
      })

      return DeliveryStore.of({
        claim: (limit, until) =>
          Effect.flatMap(Clock.currentTimeMillis, (now) =>
            orUnavailable(sql<ClaimedMessage>`
              WITH due AS MATERIALIZED (
                SELECT id FROM outbox WHERE status = 'pending' AND next_attempt_at <= ${new Date(now)}
                ORDER BY next_attempt_at LIMIT ${limit} FOR UPDATE SKIP LOCKED)
              UPDATE outbox o SET attempts = attempts + 1, next_attempt_at = ${new Date(until)}
              FROM due WHERE o.id = due.id
              RETURNING o.id, org_id, target, notice, attempts, ${sql.literal(instantColumn("created_at", "o"))},
                ${sql.literal(requester)} AS requester`),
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

import { type KeyCounts, KeyStore, type KeyView, type LiveKey } from "@glacis/domain/identity/credentials/key-store"
import { Clock, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow, onlyRow } from "../database/rows.ts"
import { lastUseMarker } from "./last-use.ts"
import { memberJson } from "./member-query.ts"
import { insertedId } from "./row-changes.ts"

const instants = ["created_at", "expires_at", "last_used_at", "revoked_at"].map((name) => instantColumn(name, "k"))

export const keyStoreLayer = Layer.effect(
  KeyStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const liveKeys = cache<LiveKey | undefined>("access", 10_000)
    const keys = listing<KeyView>(sql, {
      columns: `k.id, user_id, name, prefix, scope, k.global_intel_tier::text, ${instants.join(", ")},
        CASE WHEN revoked_at IS NOT NULL THEN 'revoked' WHEN expires_at <= now() THEN 'expired' ELSE 'active' END AS status`,
      from: "api_key k JOIN app_user u ON u.id = k.user_id",
      order: "k.created_at DESC, k.id",
    })

    const holdingsOf = (userId: string, isBundleKey: boolean, now: Date) => {
      const active = sql`revoked_at IS NULL AND expires_at > ${now} AND (k.global_intel_tier IS NOT NULL) = ${isBundleKey}`
      return onlyRow(sql<KeyCounts>`
        SELECT key_issued AS issued_once,
          (SELECT count(*)::int FROM api_key k WHERE user_id = u.id AND ${active}) AS active_keys,
          CASE WHEN global_intel_seats IS NOT NULL THEN greatest(0, global_intel_seats - (
            SELECT count(DISTINCT user_id)::int FROM api_key k JOIN app_user other ON other.id = user_id
            WHERE other.org_id = o.id AND other.id <> u.id AND ${active})) END AS free_bundle_seats
        FROM app_user u JOIN organization o ON o.id = u.org_id WHERE u.id = ${userId}`)
    }

    return KeyStore.of({
      create: ({ userId, name, scope, prefix, digest, expiresAt, bundleTier, usesIssuance }, permit) =>
        changing(
          "access",
          Effect.gen(function* () {
            // Seats are the organisation's, so its row is locked too.
            yield* sql`
              SELECT 1 FROM app_user u JOIN organization o ON o.id = u.org_id WHERE u.id = ${userId} FOR NO KEY UPDATE`
            yield* permit(yield* holdingsOf(userId, bundleTier !== null, new Date(yield* Clock.currentTimeMillis)))
            if (usesIssuance) yield* sql`UPDATE app_user SET key_issued = true WHERE id = ${userId}`
            return yield* insertedId(sql`
              INSERT INTO api_key (user_id, name, scope, prefix, digest, expires_at, global_intel_tier)
              VALUES (${userId}, ${name}, ${scope}, ${prefix}, ${digest}, ${new Date(expiresAt)}, ${bundleTier})
              RETURNING id`)
          }),
        ),

      findByDigest: (digest) =>
        liveKeys.get(
          digest,
          firstRow(sql<LiveKey>`
            SELECT k.id, k.scope, (extract(epoch FROM k.expires_at) * 1000)::float8 AS expires_at,
              k.global_intel_tier::text AS bundle_tier, ${sql.literal(memberJson)} AS owner
            FROM api_key k JOIN app_user u ON u.id = k.user_id JOIN organization o ON o.id = u.org_id
            WHERE k.digest = ${digest} AND k.revoked_at IS NULL AND NOT u.disabled`),
        ),

      markUsed: lastUseMarker(sql, "api_key"),

      find: (id) => keys.find(sql`k.id = ${id}`),

      list: ({ orgId, userId, includeRevoked }, page) =>
        keys.page(
          sql.and([
            equalIfGiven(sql, "org_id", orgId),
            equalIfGiven(sql, "user_id", userId),
            sql`(${includeRevoked} OR revoked_at IS NULL)`,
          ]),
          page,
        ),

      revoke: (id) =>
        Effect.asVoid(
          changing("access", sql`UPDATE api_key SET revoked_at = now() WHERE id = ${id} AND revoked_at IS NULL`),
        ),
    })
  }),
)

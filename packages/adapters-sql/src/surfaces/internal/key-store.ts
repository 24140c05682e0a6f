import { InternalKeyStore, type InternalKeyView, type StoredKey } from "@glacis/domain/surfaces/internal/key-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { toJson } from "../../database/json.ts"
import { instantColumn, listing } from "../../database/listing.ts"
import { Revisions } from "../../database/revisions.ts"
import { firstRow } from "../../database/rows.ts"
import { lastUseMarker } from "../../identity/last-use.ts"
import { insertedId } from "../../identity/row-changes.ts"

const instants = ["created_at", "last_used_at", "revoked_at"].map((name) => instantColumn(name, "k"))

export const internalKeyStoreLayer = Layer.effect(
  InternalKeyStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const liveKeys = cache<StoredKey | undefined>("access", 1000)
    const keys = listing<InternalKeyView>(sql, {
      columns: `id, name, prefix, org_id, export_tier, ip_allowlist, domain_allowlist, created_by, ${instants.join(", ")},
        CASE WHEN revoked_at IS NULL THEN 'active' ELSE 'revoked' END AS status`,
      from: "internal_key k",
      order: "k.created_at DESC, id",
    })

    return InternalKeyStore.of({
      create: ({ name, prefix, digest, companionDigest, orgId, exportTier, ips, domains, adminId }) =>
        changing(
          "access",
          insertedId(sql`
            INSERT INTO internal_key
              (name, prefix, digest, companion_digest, org_id, export_tier, ip_allowlist, domain_allowlist, created_by)
            VALUES (${name}, ${prefix}, ${digest}, ${companionDigest}, ${orgId}, ${exportTier}, ${toJson(ips)},
              ${toJson(domains)}, ${adminId})
            RETURNING id`),
        ),

      findLive: (by, value) =>
        liveKeys.get(
          `${by} ${value}`,
          firstRow(sql<StoredKey>`
            SELECT id, org_id, export_tier, created_by AS admin_id, epoch, companion_digest,
              ip_allowlist AS ips, domain_allowlist AS domains
            FROM internal_key WHERE ${sql(by)} = ${value} AND revoked_at IS NULL`),
        ),

      anyLive: Effect.map(firstRow(sql`SELECT 1 FROM internal_key WHERE revoked_at IS NULL LIMIT 1`), Boolean),

      markUsed: lastUseMarker(sql, "internal_key"),

      find: (id) => keys.find(sql`id = ${id}`),

      list: (page) => keys.page(sql`true`, page),

      revoke: (id) =>
        Effect.asVoid(
          changing(
            "access",
            sql`UPDATE internal_key SET revoked_at = now(), epoch = epoch + 1 WHERE id = ${id} AND revoked_at IS NULL`,
          ),
        ),
    })
  }),
)

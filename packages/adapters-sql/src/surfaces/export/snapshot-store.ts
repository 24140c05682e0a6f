import { randomUUID } from "node:crypto"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { type Snapshot, SnapshotStore } from "@glacis/domain/surfaces/export/snapshot-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { instant } from "../../database/instant.ts"
import { firstRow } from "../../database/rows.ts"
import { snapshotBuilder } from "./snapshot-builder.ts"

const withCursor = (row: Omit<Snapshot, "cursor">): Snapshot => ({
  ...row,
  cursor: Buffer.from(`${row.dataset}:${row.sequence}:${row.buildId}`).toString("base64url"),
})

export const snapshotStoreLayer = Layer.effect(
  SnapshotStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    // By the database's clock, which all replicas share.
    const leaseEnd = sql`clock_timestamp() + interval '10 seconds'`

    return SnapshotStore.of({
      current: sql<Omit<Snapshot, "cursor">>`
        SELECT dataset, build_id, sequence, records, bytes::float8, sha256, sha256_uncompressed, sources,
          ${sql.literal(instant("watermark"))} AS watermark, ${sql.literal(instant("changed_at"))} AS changed_at
        FROM export_snapshot`.pipe(
        Effect.map((rows) => new Map(rows.map((row) => [row.dataset, withCursor(row)]))),
        orUnavailable,
      ),

      build: yield* snapshotBuilder,

      read: Effect.fnUntraced(function* ({ dataset, buildId }, offset) {
        const piece = yield* firstRow(sql<{ start: number; content: Uint8Array }>`
          SELECT start::float8, content FROM export_piece p
          WHERE build_id = ${buildId} AND p.start <= ${offset}::bigint ORDER BY p.start DESC LIMIT 1`)
        const rest = piece?.content.subarray(offset - piece.start)
        return rest?.length ? rest : yield* new Unavailable({ detail: `A later build has replaced ${dataset}` })
      }),

      lease: Effect.fnUntraced(function* (keyId, { buildId }) {
        const holder = randomUUID()
        const won = yield* firstRow(sql`
          INSERT INTO export_lease VALUES (${keyId}, ${holder}, ${buildId}, ${leaseEnd})
          ON CONFLICT (key_id) DO UPDATE
          SET holder = excluded.holder, build_id = excluded.build_id, lease_until = excluded.lease_until
          WHERE export_lease.lease_until < clock_timestamp() RETURNING 1`)
        const isOurs = sql`key_id = ${keyId} AND holder = ${holder}`
        const renew = firstRow(sql`UPDATE export_lease SET lease_until = ${leaseEnd} WHERE ${isOurs} RETURNING 1`)
        return (
          won && {
            renew: Effect.map(renew, (row) => row !== undefined),
            release: Effect.asVoid(orUnavailable(sql`DELETE FROM export_lease WHERE ${isOurs}`)),
          }
        )
      }),
    })
  }),
)

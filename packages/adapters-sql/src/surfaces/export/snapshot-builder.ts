import { randomUUID } from "node:crypto"
import { Unavailable } from "@glacis/domain/kernel/errors"
import type { Dataset } from "@glacis/domain/surfaces/export/dataset"
import type { SourceMark } from "@glacis/domain/surfaces/export/snapshot-store"
import { Clock, Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { pagesOf } from "./lines.ts"
import { pack } from "./pack.ts"

const deletedAtOnce = 16

export const snapshotBuilder = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient

  /** Drops what was replaced or left by a killed build, unless a client is still reading it. */
  const sweep = Effect.fnUntraced(function* (dataset: Dataset) {
    const deleteSome = sql`
      DELETE FROM export_piece WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM export_piece WHERE dataset = ${dataset} AND build_id NOT IN (
          SELECT build_id FROM export_snapshot
          UNION ALL SELECT build_id FROM export_lease WHERE lease_until > clock_timestamp())
        LIMIT ${deletedAtOnce}))
      RETURNING 1`
    yield* Effect.repeat(deleteSome, { while: (rows) => rows.length === deletedAtOnce })
    // The embedded engine vacuums nothing by itself, and each build would add its size to the disk.
    yield* sql`VACUUM export_piece`
  })

  return Effect.fnUntraced(function* (dataset: Dataset, marks: ReadonlyArray<SourceMark>) {
    const buildId = randomUUID()
    const watermark = new Date(yield* Clock.currentTimeMillis)
    yield* sweep(dataset)
    const { records, bySource, bytes, sha256, sha256Uncompressed } = yield* pack(
      pagesOf(sql, dataset),
      (start, content) =>
        orUnavailable(sql`INSERT INTO export_piece VALUES (${buildId}, ${start}, ${dataset}, ${content})`),
    )
    const sources = toJson(marks.map((mark) => ({ ...mark, records: bySource.get(mark.source) ?? 0 })))

    // The same content keeps its bytes and its number, so that clients keep their copy.
    const confirm = sql`
      UPDATE export_snapshot SET watermark = ${watermark}, sources = ${sources}
      WHERE dataset = ${dataset} AND sha256_uncompressed = ${sha256Uncompressed} RETURNING 1`
    const swapIn = sql`
      INSERT INTO export_snapshot
      SELECT ${dataset}, ${buildId}, 1, ${watermark}, now(), ${records}, ${bytes}, ${sha256}, ${sha256Uncompressed},
        ${sources}::jsonb
      WHERE (SELECT sum(octet_length(content)) FROM export_piece WHERE build_id = ${buildId}) = ${bytes}
      ON CONFLICT (dataset) DO UPDATE SET sequence = export_snapshot.sequence + 1,
        (build_id, watermark, changed_at, records, bytes, sha256, sha256_uncompressed, sources) = (
          excluded.build_id, excluded.watermark, excluded.changed_at, excluded.records, excluded.bytes, excluded.sha256,
          excluded.sha256_uncompressed, excluded.sources)
      RETURNING 1`
    if ((yield* confirm).length === 0 && (yield* swapIn).length === 0) {
      return yield* new Unavailable({ detail: `Another process took over the build of ${dataset}` })
    }
    yield* sweep(dataset)
    return records
  }, orUnavailable)
})

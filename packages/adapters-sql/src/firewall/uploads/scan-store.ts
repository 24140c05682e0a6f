import { ScanStore, scanRetentionDays } from "@glacis/domain/firewall/uploads/ports"
import type { ScanHeading, StoredScan } from "@glacis/domain/firewall/uploads/scan-view"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { toJson } from "../../database/json.ts"
import { equalIfGiven, listing } from "../../database/listing.ts"
import { firstRow, onlyRow } from "../../database/rows.ts"

export const scanStoreLayer = Layer.effect(
  ScanStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const expired = sql`created_at < now() - make_interval(days => ${scanRetentionDays}::int)`
    const headings = listing<{ heading: ScanHeading }>(sql, {
      columns: "heading || jsonb_build_object('scan_id', scan_id) AS heading",
      from: "scan_report",
      order: "created_at DESC, scan_id",
    })
    return ScanStore.of({
      // Each new report clears a few old ones, which keeps the table bounded without a job.
      save: ({ orgId, userId }, scan) =>
        onlyRow(sql<{ scanId: string }>`
          WITH cleared AS (
            DELETE FROM scan_report
            WHERE scan_id IN (SELECT scan_id FROM scan_report WHERE ${expired} LIMIT 10 FOR UPDATE SKIP LOCKED))
          INSERT INTO scan_report (org_id, user_id, report) VALUES (${orgId}, ${userId}, ${toJson(scan)}::json)
          RETURNING scan_id`).pipe(Effect.map(({ scanId }) => scanId)),

      find: (orgId, scanId) =>
        firstRow(sql<{ report: StoredScan; userId: string | null }>`
          SELECT report, user_id FROM scan_report
          WHERE scan_id = ${scanId} AND org_id = ${orgId} AND NOT ${expired}`).pipe(
          Effect.map((row) => row && { ...row.report, scanned_by: row.userId }),
        ),

      list: (orgId, userId, page) =>
        Effect.map(
          headings.page(sql`org_id = ${orgId} AND ${equalIfGiven(sql, "user_id", userId)} AND NOT ${expired}`, page),
          ({ items, total }) => ({ items: items.map(({ heading }) => heading), total }),
        ),
    })
  }),
)

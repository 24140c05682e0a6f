import { ReportLedger } from "@glacis/domain/firewall/endpoint/copy/report-verdicts"
import { RecordKeys } from "@glacis/domain/firewall/endpoint/copy/serve-copy"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { takeUpOnce } from "../audit/journal-ledger.ts"

const recordKeysLayer = Layer.effect(
  RecordKeys,
  Effect.map(SqlClient.SqlClient, (sql) =>
    RecordKeys.of({
      page: (part, orgId, after, limit) => {
        const [ecosystem = "", ...name] = after.split(" ")
        const rows =
          part === "packages"
            ? sql`advisory_package`
            : sql`(SELECT ecosystem, name FROM release_scan WHERE org_id IS NULL OR org_id = ${orgId}
                   UNION ALL SELECT ecosystem, name FROM malware_decision) AS judged`
        return sql<{ key: string }>`
          SELECT ecosystem || ' ' || name AS key FROM ${rows} WHERE (ecosystem, name) > (${ecosystem}, ${name.join(" ")})
          GROUP BY ecosystem, name ORDER BY ecosystem, name LIMIT ${limit}`.pipe(
          Effect.map((found) => found.map(({ key }) => key)),
          orUnavailable,
        )
      },
    }),
  ),
)

const reportLedgerLayer = Layer.effect(
  ReportLedger,
  Effect.map(SqlClient.SqlClient, (sql) =>
    ReportLedger.of({ once: (name, work) => Effect.provideService(takeUpOnce(name, work), SqlClient.SqlClient, sql) }),
  ),
)

export const deviceCopyLayer = Layer.merge(recordKeysLayer, reportLedgerLayer)

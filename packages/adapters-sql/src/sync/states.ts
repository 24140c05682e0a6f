import type { SourceState } from "@glacis/domain/sync/sync-store"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"

type StateRow = Omit<SourceState, "dataDate"> & { readonly dataDate: Date | null }

export const isSample = (sql: SqlClient.SqlClient) =>
  Effect.map(orUnavailable(sql`SELECT 1 FROM sample_data`), (rows) => rows.length > 0)

export const sourceStates = (sql: SqlClient.SqlClient) =>
  sql<StateRow>`
      SELECT name, records, rejected, data_date, generation, error, from_files,
        (extract(epoch FROM failing_since) * 1000)::float8 AS failing_since,
        (extract(epoch FROM attempted_at) * 1000)::float8 AS attempted_at,
        (extract(epoch FROM succeeded_at) * 1000)::float8 AS succeeded_at,
        CASE WHEN lease_id IS NOT NULL
          THEN jsonb_build_object('alive', lease_until >= clock_timestamp(), 'step', step, 'fraction', fraction)
        END AS run
      FROM source`.pipe(
    Effect.map(
      (rows) => new Map(rows.map((row) => [row.name, { ...row, dataDate: row.dataDate?.toISOString() ?? null }])),
    ),
    orUnavailable,
  )

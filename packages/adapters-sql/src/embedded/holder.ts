import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"

/** The holder of a data directory starts its engine with this on, if its writes invalidate the lookup index. */
export const invalidatesSetting = "glacis.invalidates_index"

/** False while a server that was started before an upgrade still holds the directory, and writes without telling. */
export const holderInvalidates = SqlClient.SqlClient.use((sql) =>
  Effect.map(
    orUnavailable(sql`SELECT 1 WHERE current_setting(${invalidatesSetting}, true) = 'on'`),
    (rows) => rows.length > 0,
  ),
)

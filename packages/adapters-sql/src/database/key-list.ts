import type { SqlClient, Statement } from "effect/sql"

/**
 * Passes keys as a list whose length the planner cannot see, so that it plans a prepared lookup once and not for each
 * call. Planning would cost more than the lookup.
 */
export const keyList = (sql: SqlClient.SqlClient, keys: ReadonlyArray<string>): Statement.Fragment =>
  sql`(SELECT ${keys}::text[])::text[]`

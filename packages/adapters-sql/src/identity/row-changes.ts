import { Conflict } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import type { SqlClient, SqlError } from "effect/sql"
import { toJson } from "../database/json.ts"

export const insertedId = (
  insert: Effect.Effect<ReadonlyArray<{ readonly id: string }>, SqlError.SqlError>,
): Effect.Effect<string, SqlError.SqlError> =>
  Effect.flatMap(insert, ([row]) => (row === undefined ? Effect.die("The insert gave no row") : Effect.succeed(row.id)))

/** Sets the columns that `change` names. The table's own row type converts the values. */
export const updateRow = (
  sql: SqlClient.SqlClient,
  table: "organization" | "team" | "app_user",
  id: string,
  change: object,
): Effect.Effect<unknown, SqlError.SqlError> => {
  const columns = Object.keys(change).map((column) => sql`${sql(column)}`)
  if (columns.length === 0) return Effect.void
  return sql`
    UPDATE ${sql(table)} old SET (${sql.csv(columns)}) =
      (SELECT ${sql.csv(columns)} FROM jsonb_populate_record(old, ${toJson(change)}))
    WHERE id = ${id}`
}

export const duplicateMeans =
  (detail: string) =>
  <A>(write: Effect.Effect<A, SqlError.SqlError>): Effect.Effect<A, SqlError.SqlError | Conflict> =>
    Effect.mapError(write, (error) => (error.reason._tag === "UniqueViolation" ? new Conflict({ detail }) : error))

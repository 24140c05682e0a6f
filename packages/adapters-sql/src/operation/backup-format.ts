import { Effect, Schema } from "effect"
import { SqlClient } from "effect/sql"

/** A backup is lines of JSON: a `Header`, batches of `Rows`, and a `Trailer`. */
export const Header = Schema.Struct({
  glacis_backup: Schema.Literal(1),
  /** The migrations that had been applied, which fix the shape of the rows. */
  migrations: Schema.Array(Schema.String),
  secret_digest: Schema.String,
  /** Only when it was generated into the data directory, and so has no other copy. */
  secret: Schema.optionalKey(Schema.String),
})
export type Header = typeof Header.Type

/** Each row in PostgreSQL's own text form, which gives every type back exactly. */
export const Rows = Schema.Struct({ table: Schema.String, rows: Schema.Array(Schema.String) })

export const Trailer = Schema.Struct({
  sequences: Schema.Record(Schema.String, Schema.String),
  rows_in_all: Schema.Int,
})

export type Part = Header | typeof Rows.Type | typeof Trailer.Type

/** Text forms must not depend on how a server is set up. */
export const fixTextForms = SqlClient.SqlClient.use(
  (sql) => sql`
    SELECT set_config('DateStyle', 'ISO', true), set_config('IntervalStyle', 'postgres', true),
      set_config('TimeZone', 'UTC', true), set_config('extra_float_digits', '1', true)`,
)

/** The columns that can be written, by table. Read from the catalogue, so that no table can be forgotten. */
export const tablesWithColumns = SqlClient.SqlClient.use((sql) =>
  Effect.map(
    sql<{ name: string; columns: string }>`
      SELECT relname::text AS name, string_agg(quote_ident(attname), ', ' ORDER BY attnum) AS columns
      FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
      WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> 'migration'
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      GROUP BY relname ORDER BY relname`,
    (tables) => new Map(tables.map(({ name, columns }) => [name, columns])),
  ),
)

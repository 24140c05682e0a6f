import { Conflict, Refused } from "@glacis/domain/kernel/errors"
import { Effect, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { migrate } from "../database/migrate.ts"
import { migrations } from "../migrations/index.ts"
import { fixTextForms, type Header, type Rows, type Trailer, tablesWithColumns } from "./backup-format.ts"

export const holdsGlacis = SqlClient.SqlClient.use((sql) =>
  Effect.map(orUnavailable(sql`SELECT 1 WHERE to_regclass('migration') IS NOT NULL`), (rows) => rows.length > 0),
)

/** Rows arrive table by table, so the keys between tables are checked once, at the end. */
const withoutForeignKeys = Effect.fnUntraced(function* <A, E, R>(load: Effect.Effect<A, E, R>) {
  const sql = yield* SqlClient.SqlClient
  const keys = yield* sql<{ remove: string; add: string }>`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`
  for (const { remove } of keys) yield* sql.unsafe(remove)
  const result = yield* load
  for (const { add } of keys) yield* sql.unsafe(add)
  return result
})

/** The backup has its own change log, which loading its rows must not add to. */
const withoutTriggers = Effect.fnUntraced(function* <A, E, R>(load: Effect.Effect<A, E, R>) {
  const sql = yield* SqlClient.SqlClient
  const tables = [...(yield* tablesWithColumns).keys()]
  for (const table of tables) yield* sql`ALTER TABLE ${sql(table)} DISABLE TRIGGER USER`
  const result = yield* load
  for (const table of tables) yield* sql`ALTER TABLE ${sql(table)} ENABLE TRIGGER USER`
  return result
})

const loadRows = Effect.fnUntraced(function* <E>(parts: Stream.Stream<typeof Rows.Type | typeof Trailer.Type, E>) {
  const sql = yield* SqlClient.SqlClient
  const tables = yield* tablesWithColumns
  // Migrations seed some tables.
  for (const table of tables.keys()) yield* sql`DELETE FROM ${sql(table)}`
  let loaded = 0
  let expected: number | undefined
  yield* Stream.runForEach(
    parts,
    Effect.fnUntraced(function* (part) {
      if ("sequences" in part) {
        for (const [name, value] of Object.entries(part.sequences))
          yield* sql`SELECT setval(${name}::text::regclass, ${value}::text::bigint)`
        expected = part.rows_in_all
        return
      }
      const names = tables.get(part.table)
      if (names === undefined) return yield* new Refused({ detail: `The backup has an unknown table, ${part.table}` })
      const [table, columns] = [sql(part.table), sql.literal(names)]
      yield* sql`
        INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE SELECT ${columns}
        FROM unnest(ARRAY(SELECT jsonb_array_elements_text(${toJson(part.rows)}::jsonb))::${table}[])`.unprepared
      loaded += part.rows.length
    }),
  )
  return loaded === expected ? loaded : yield* new Refused({ detail: "The backup is cut short" })
})

/** Fills a new database, whole or not at all. A backup of an earlier release is migrated on the way. */
export const restore = Effect.fnUntraced(function* <E>(header: Header, parts: Parameters<typeof loadRows<E>>[0]) {
  const sql = yield* SqlClient.SqlClient
  const applied = migrations.filter(({ name }) => header.migrations.includes(name))
  if (applied.length < header.migrations.length) {
    return yield* new Refused({ detail: "The backup was made by a newer Glacis. Upgrade Glacis." })
  }
  const rows = yield* sql.withTransaction(
    Effect.gen(function* () {
      if (yield* holdsGlacis) {
        return yield* new Conflict({ detail: "The database is in use. Restore into a new database or data directory." })
      }
      yield* migrate(applied)
      yield* fixTextForms
      const loaded = yield* withoutForeignKeys(withoutTriggers(loadRows(parts)))
      yield* migrate(migrations)
      return loaded
    }),
  )
  for (const table of (yield* tablesWithColumns).keys()) yield* sql`VACUUM ANALYZE ${sql(table)}`
  return rows
}, orUnavailable)

import { ChangeLog, type LoggedPart } from "@glacis/domain/policy/lookup-index/change-log"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { countOf, onlyRow } from "../database/rows.ts"

const numberingLock = 0x63686e67
const entriesAtOnce = 2000
const keptDays = 30

/**
 * Numbers that writers took would be committed out of order, and a reader would step over a slow transaction. So writers
 * take none and wait for nobody: whoever reads first numbers what is committed, after all that has a number.
 */
const numberEntries = Effect.fnUntraced(function* (sql: SqlClient.SqlClient) {
  const numberSome = Effect.andThen(
    sql`SELECT 1 FROM pg_advisory_xact_lock(${numberingLock})`,
    countOf(sql`
      WITH numbered AS (
        UPDATE change_log SET position = waiting.position FROM (
          SELECT id, (SELECT max(position) FROM change_log) + row_number() OVER (ORDER BY logged_at) AS position
          FROM change_log WHERE position IS NULL ORDER BY logged_at LIMIT ${entriesAtOnce}
        ) AS waiting WHERE change_log.id = waiting.id RETURNING 1)
      SELECT count(*) FROM numbered`),
  ).pipe(sql.withTransaction)
  const [waiting] = yield* sql`SELECT 1 FROM change_log WHERE position IS NULL LIMIT 1`
  if (waiting !== undefined) yield* Effect.repeat(numberSome, { while: (count) => count === entriesAtOnce })
}, orUnavailable)

/** Deletes from the oldest end only, and keeps the newest expired entry, which may be a reader's cursor. */
export const trimChangeLog = Effect.fnUntraced(function* (sql: SqlClient.SqlClient) {
  yield* numberEntries(sql)
  const deleteSome = countOf(sql`
    WITH deleted AS (
      DELETE FROM change_log WHERE position = ANY(ARRAY(
        SELECT position FROM change_log WHERE position < (
          SELECT max(position) FROM change_log WHERE logged_at < now() - make_interval(days => ${keptDays}::int))
        ORDER BY position LIMIT ${entriesAtOnce}))
      RETURNING 1)
    SELECT count(*) FROM deleted`)
  yield* Effect.repeat(deleteSome, { while: (count) => count === entriesAtOnce })
})

interface Entry {
  readonly id: string
  readonly part: LoggedPart
  readonly keys: ReadonlyArray<string> | null
  readonly more: boolean
}

export const changeLogLayer = Layer.effect(
  ChangeLog,
  Effect.map(SqlClient.SqlClient, (sql) => {
    /** The cursor's own entry comes first, without its keys. One statement, so that no trim can come between. */
    const entriesFrom = (cursor: string, maxKeys: number) => sql<Entry>`
      SELECT id, part, to_json(keys) AS keys, position < (SELECT max(position) FROM change_log) AS more FROM (
        SELECT *, sum(cardinality(keys)) OVER (ORDER BY position ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
        FROM (
          SELECT id, position, part, CASE WHEN id = ${cursor} THEN '{}' ELSE keys END AS keys FROM change_log
          WHERE position >= (SELECT position FROM change_log WHERE id = ${cursor})
          ORDER BY position LIMIT ${entriesAtOnce}
        ) AS following
      ) AS counted WHERE coalesce(before, 0) < ${maxKeys} ORDER BY position`

    return ChangeLog.of({
      latest: numberEntries(sql).pipe(
        Effect.andThen(
          onlyRow(
            sql<{ id: string }>`SELECT id FROM change_log WHERE position IS NOT NULL ORDER BY position DESC LIMIT 1`,
          ),
        ),
        Effect.map(({ id }) => id),
      ),

      after: Effect.fnUntraced(function* (cursor, maxKeys) {
        yield* numberEntries(sql)
        const entries = yield* orUnavailable(entriesFrom(cursor, maxKeys))
        const last = entries.at(-1)
        if (last === undefined || entries.some(({ keys }) => keys === null)) return undefined
        const keysOf = (wanted: LoggedPart) => [
          ...new Set(entries.flatMap(({ part, keys }) => (part === wanted && keys) || [])),
        ]
        const changed = {
          packages: keysOf("packages"),
          signals: keysOf("signals"),
          verdicts: keysOf("verdicts"),
          listings: keysOf("listings"),
        }
        return { cursor: last.id, more: last.more, changed }
      }),
    })
  }),
)

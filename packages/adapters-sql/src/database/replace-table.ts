import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { LoggedPart } from "@glacis/domain/policy/lookup-index/change-log"
import { Array as Arrays, Effect, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "./errors.ts"
import { toJson } from "./json.ts"
import { Revisions } from "./revisions.ts"

/** The tables that verdicts rest on, with the key that the change log is told and the columns that matter. */
const snapshots = {
  kev: { part: "signals", orderedBy: "cve_id", key: "cve_id", columns: "added_on" },
  epss: { part: "signals", orderedBy: "cve_id", key: "cve_id", columns: "score" },
  report_trace: {
    part: "packages",
    orderedBy: "ecosystem",
    key: "ecosystem || ' ' || name",
    columns: "advisory_id, campaign, indicators",
  },
} as const satisfies Record<string, { part: LoggedPart; orderedBy: string; key: string; columns: string }>

type SnapshotTable = keyof typeof snapshots

const isLogged = (table: string): table is SnapshotTable => Object.hasOwn(snapshots, table)

const comparedAtOnce = 10_000
const keysPerEntry = 2000

/** Past this, such as on a first load or with a new EPSS model, readers of the log do better to start anew. */
const mostLoggedKeys = 100_000

/** The keys whose rows differ between a table and its staging copy, or null for too many. */
const keysThatDiffer = Effect.fnUntraced(function* (sql: SqlClient.SqlClient, table: SnapshotTable) {
  const { orderedBy, key, columns } = snapshots[table]
  const [order, next] = [sql(orderedBy), `${table}_next`]
  const keys = new Set<string>()
  for (let after: string | undefined = ""; after !== undefined; ) {
    const [end]: ReadonlyArray<{ last: string }> = yield* sql<{ last: string }>`
      SELECT ${order} AS last FROM ${sql(next)} WHERE ${order} > ${after} ORDER BY 1 OFFSET ${comparedAtOnce} LIMIT 1`
    const range = sql`${order} > ${after} ${end === undefined ? sql`` : sql`AND ${order} <= ${end.last}`}`
    const page = (name: string) =>
      sql`SELECT ${sql.literal(`${key} AS key, ${columns}`)} FROM ${sql(name)} WHERE ${range}`
    const rows = yield* sql<{ key: string }>`
      SELECT key FROM (${page(table)} UNION ALL ${page(next)}) AS compared
      GROUP BY key, ${sql.literal(columns)} HAVING count(*) = 1`
    for (const row of rows) keys.add(row.key)
    if (keys.size > mostLoggedKeys) return null
    after = end?.last
  }
  return [...keys]
}, orUnavailable)

const logEntriesOf = (sql: SqlClient.SqlClient, table: SnapshotTable) =>
  Effect.map(keysThatDiffer(sql, table), (changed) =>
    (changed === null ? [null] : Arrays.chunksOf(changed, keysPerEntry)).map((keys) => ({
      part: snapshots[table].part,
      keys,
    })),
  )

/** For feeds that come as whole snapshots: fills a staging copy of the table in short statements, then swaps it in. */
export const tableReplacer = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions
  return <E>(
    table: string,
    rows: Stream.Stream<object, E>,
    batchSize: number,
  ): Effect.Effect<number, E | Unavailable> =>
    Effect.gen(function* () {
      const [current, next] = [sql(table), sql(`${table}_next`)]
      yield* orUnavailable(sql`DROP TABLE IF EXISTS ${next}`)
      yield* orUnavailable(sql`CREATE TABLE ${next} (LIKE ${current} INCLUDING ALL)`)
      const insert = (batch: ReadonlyArray<object>) =>
        sql`INSERT INTO ${next} SELECT * FROM jsonb_populate_recordset(NULL::${next}, ${toJson(batch)})
            ON CONFLICT DO NOTHING`.pipe(Effect.as(batch.length), orUnavailable)
      const count = yield* rows.pipe(Stream.grouped(batchSize), Stream.mapEffect(insert), Stream.runSum)
      yield* orUnavailable(sql`ANALYZE ${next}`)
      const entries = isLogged(table) ? yield* logEntriesOf(sql, table) : []
      const swap = [
        sql`INSERT INTO change_log (part, keys)
            SELECT * FROM jsonb_to_recordset(${toJson(entries)}) AS entry (part text, keys text[])`,
        sql`DROP TABLE ${current}`,
        sql`ALTER TABLE ${next} RENAME TO ${current}`,
      ]
      yield* changing("data", Effect.all(swap))
      return count
    })
})

import { Conflict } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import type { SqlClient, Statement } from "effect/sql"

const namingLock = 0x6e616d65

/** Names that differ only in letter case, spacing or the encoding of an accent read as one. */
const asRead = (sql: SqlClient.SqlClient, name: Statement.Fragment) =>
  sql`lower(btrim(regexp_replace(normalize(${name}, NFKC), '[[:space:]]+', ' ', 'g')))`

interface Naming {
  readonly table: "organization" | "team"
  /** The rows that must differ. */
  readonly among: Statement.Fragment
  readonly name: string
  /** The row that is being renamed. It may keep its name, even if an earlier release let another row share it. */
  readonly id?: string
  readonly refusal: string
}

/**
 * Call it in the transaction that writes the name. It uses a lock and not a unique index, because existing databases
 * may hold duplicate names, which users' scripts refer to.
 */
export const requireFreeName = Effect.fnUntraced(function* (sql: SqlClient.SqlClient, naming: Naming) {
  const { table, among, name, id, refusal } = naming
  yield* sql`SELECT 1 FROM pg_advisory_xact_lock(${namingLock})`
  const holders = yield* sql<{ id: string }>`
    SELECT id FROM ${sql(table)} WHERE ${among} AND ${asRead(sql, sql`name`)} = ${asRead(sql, sql`${name}::text`)}`
  if (holders.length > 0 && !holders.some((holder) => holder.id === id?.toLowerCase())) {
    return yield* new Conflict({ detail: refusal })
  }
})

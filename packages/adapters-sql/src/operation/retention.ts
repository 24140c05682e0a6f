import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { countOf } from "../database/rows.ts"
import { trimChangeLog } from "../policy/change-log.ts"

export interface Retention {
  /** 0 keeps the logs for good. */
  readonly auditDays: number
}

const deletedAtOnce = 2000

const lifetimes = ({ auditDays }: Retention) => [
  ...(auditDays === 0 ? [] : ["firewall_audit", "admin_log"]).map((table) => ({
    table,
    since: "created_at",
    days: auditDays,
  })),
  // Long enough to compare a month with the same one a year before.
  { table: "usage_counter", since: "day", days: 400 },
  // No window is longer than a month.
  { table: "meter", since: "window_start", days: 40 },
  // A device sends a report again only if it missed the answer.
  { table: "journal_entry", since: "taken_at", days: 30 },
  { table: "session", since: "expires_at", days: 0 },
]

/** In small statements, so that the embedded engine serves others between them. */
export const deleteExpired = Effect.fnUntraced(function* (retention: Retention) {
  const sql = yield* SqlClient.SqlClient
  for (const { table, since, days } of lifetimes(retention)) {
    const deleteSome = countOf(sql`
      WITH deleted AS (
        DELETE FROM ${sql(table)} WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM ${sql(table)} WHERE ${sql(since)} < now() - make_interval(days => ${days}::int)
          LIMIT ${deletedAtOnce} FOR UPDATE SKIP LOCKED))
        RETURNING 1)
      SELECT count(*) FROM deleted`)
    yield* Effect.repeat(deleteSome, { while: (count) => count === deletedAtOnce })
  }
  yield* trimChangeLog(sql)
})

export const keepDeletingExpired = (retention: Retention): Effect.Effect<never, never, SqlClient.SqlClient> =>
  deleteExpired(retention).pipe(
    Effect.catchCause((cause) => Effect.logWarning("Could not delete expired rows", cause)),
    Effect.andThen(Effect.sleep("1 hour")),
    Effect.forever,
  )

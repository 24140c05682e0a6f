import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"

/** Runs the writes of a journal's entry in one transaction with a note of its name, unless that name is noted already. */
export const takeUpOnce = Effect.fnUntraced(function* <E, R>(name: string, writes: Effect.Effect<unknown, E, R>) {
  const sql = yield* SqlClient.SqlClient
  const claim = sql`INSERT INTO journal_entry (name) VALUES (${name}) ON CONFLICT DO NOTHING RETURNING 1`
  yield* sql.withTransaction(Effect.flatMap(claim, (rows) => (rows.length > 0 ? writes : Effect.void)))
}, orUnavailable)

/** For when the journal is empty. A name is kept a while longer, for a process that read its entry and was suspended. */
export const forgetOldEntries = SqlClient.SqlClient.use((sql) =>
  Effect.asVoid(orUnavailable(sql`DELETE FROM journal_entry WHERE taken_at < now() - interval '30 days'`)),
)

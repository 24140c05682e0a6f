import * as PgClient from "@effect/sql-pg/PgClient"
import * as PgConnection from "@effect/sql-pg/PgConnection"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Predicate, Redacted, Result } from "effect"
import { snakeToCamel } from "effect/String"
import type { SqlClient, SqlError } from "effect/sql"
import { promptly } from "./errors.ts"
import { transportsFor } from "./tls.ts"

/** Detects a connection pooler: it gives clients a made-up process id, which differs from the server's real one. */
const isPooled = Effect.fnUntraced(function* (config: PgConnection.Config) {
  const connection = yield* PgConnection.make(config)
  const { rows } = yield* connection.query("SELECT pg_backend_pid() AS pid", [], false)
  return rows[0]?.pid !== connection.processId
}, Effect.scoped)

const describe = ({ reason: { cause, message } }: SqlError.SqlError): string => {
  const code = Predicate.hasProperty(cause, "code") ? String(cause.code) : ""
  const said = (cause instanceof Error && cause.message) || code || String(message)
  return /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code)
    ? `${said} (name its CA's file in sslrootcert)`
    : said
}

/** Finds the first transport that the server admits. Every later connection takes that one. */
const negotiate = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const transports = yield* Effect.try({
    try: () => transportsFor(new URL(Redacted.value(url)), process.env),
    catch: (cause) => new Unavailable({ detail: "GLACIS_DATABASE_URL cannot be used", cause }),
  })
  const refusals = new Set<string>()
  for (const ssl of transports) {
    const config = { url, ssl, applicationName: "glacis", connectTimeout: "5 seconds" } as const
    const pooled = yield* Effect.result(promptly(isPooled(config)))
    if (Result.isSuccess(pooled)) return { config, pooled: pooled.success }
    if (pooled.failure._tag === "Unavailable") return yield* pooled.failure
    refusals.add(describe(pooled.failure))
  }
  return yield* new Unavailable({ detail: "The database is unavailable", cause: new Error([...refusals].join("; ")) })
})

export const connectServer = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const { config, pooled } = yield* negotiate(url)
  const sql: SqlClient.SqlClient = yield* PgClient.make({
    ...config,
    transformResultNames: snakeToCamel,
    transformJson: false,
    maxConnections: 10,
    acquireTimeout: "20 seconds",
    keepAlive: "10 seconds",
    // Behind a pooler, the next transaction may run in a session that never saw the statement.
    prepare: !pooled,
  })
  // A replica that vanishes inside a transaction would keep its locks, and stop the others' writes, for hours.
  // The limit is set in each transaction, because a pooler passes on no setting of the session.
  const limitIdling = sql`SET LOCAL idle_in_transaction_session_timeout = '30s'`
  const { withTransaction } = sql
  return Object.assign(sql, {
    withTransaction: <A, E, R>(work: Effect.Effect<A, E, R>) => withTransaction(Effect.andThen(limitIdling, work)),
  })
})

import * as PgClient from "@effect/sql-pg/PgClient"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { InBackground } from "@glacis/domain/sync/background"
import { Effect, Predicate } from "effect"
import { snakeToCamel } from "effect/String"
import { SqlClient, type SqlConnection, SqlError, Statement } from "effect/sql"
import { bridgeTo } from "./bridge.ts"
import { openDataDirectory } from "./directory.ts"
import type { EngineOptions } from "./engine.ts"
import type { Lane } from "./turns.ts"

export type Embedded = EngineOptions & {
  readonly dataDir: string
  /** Prepared statements outlive their connection in the engine's one session, so only a server should make them. */
  readonly prepare: boolean
}

/** PostgreSQL answers the commit of a failed transaction with a rollback, and no error. */
const commit = Effect.fnUntraced(function* (connection: SqlConnection.Connection) {
  const result = yield* connection.executeRaw("COMMIT", [])
  if (Predicate.hasProperty(result, "command") && result.command === "COMMIT") return
  const cause = new Error("the transaction had failed, and was rolled back")
  return yield* new SqlError.SqlError({ reason: new SqlError.UnknownError({ cause, operation: "commit" }) })
})

/** One client over two connections, so that the engine can tell calls from background work. */
export const connectEmbedded = Effect.fnUntraced(function* ({ dataDir, prepare, ...options }: Embedded) {
  const directory = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: () => openDataDirectory(dataDir, options),
      catch: (cause) => new Unavailable({ detail: `Cannot use the data directory ${dataDir}`, cause }),
    }),
    ({ close }) => Effect.promise(close),
  )
  const connect = (lane: Lane) =>
    PgClient.make({
      stream: () => bridgeTo(directory.openSession, lane),
      username: "postgres",
      ssl: false,
      minConnections: 1,
      maxConnections: 1,
      prepare: prepare && lane === "call",
    })
  const [calls, background] = [yield* connect("call"), yield* connect("background")]
  return yield* SqlClient.make({
    driver: "pg",
    acquirer: InBackground.use((isBackground) => (isBackground ? background : calls).reserve),
    compiler: PgClient.makeCompiler(),
    transformRows: Statement.defaultTransforms(snakeToCamel, false).array,
    spanAttributes: [["db.system.name", "postgresql"]],
    prepareTransactionControls: true,
    releaseSavepoint: (name) => `RELEASE SAVEPOINT ${name}`,
    commit,
  })
})

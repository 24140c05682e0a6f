import { StorageCheck } from "@glacis/domain/sync/readiness"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable, promptly } from "../database/errors.ts"

export const storageCheckLayer = Layer.effect(
  StorageCheck,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const check = Effect.gen(function* () {
      // Managed services make a database read-only when its disk is nearly full.
      yield* sql`DELETE FROM revision WHERE false`
      // SQL cannot ask for the free space, and a small write still fits into files that exist. With so little memory,
      // these rows go to a new temporary file of about 100 kB, which leaves nothing behind.
      yield* sql`SET LOCAL work_mem = '64kB'`
      yield* sql`SELECT count(*) FROM generate_series(1, 8000)`
    }).pipe(sql.withTransaction, orUnavailable, promptly)
    // Cached, because the check needs no credential and may be called at any rate.
    return { run: yield* Effect.cachedWithTTL(check, "500 millis") }
  }),
)

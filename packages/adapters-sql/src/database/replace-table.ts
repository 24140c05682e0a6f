import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "./errors.ts"
import { toJson } from "./json.ts"
import { Revisions } from "./revisions.ts"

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
      yield* changing("data", Effect.andThen(sql`DROP TABLE ${current}`, sql`ALTER TABLE ${next} RENAME TO ${current}`))
      return count
    })
})

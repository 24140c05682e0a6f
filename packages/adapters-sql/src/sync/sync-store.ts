import { derivedSource } from "@glacis/domain/sync/derivation"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { maintainer } from "../database/maintain.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"
import { trimChangeLog } from "../policy/change-log.ts"
import { sourceLeaser } from "./lease.ts"
import { isSample, sourceStates } from "./states.ts"

const tablesWithSample = ["advisory", "advisory_document", "advisory_package", "cve", "cve_detail", "kev"]

export const syncStoreLayer = Layer.effect(
  SyncStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions

    const removeSample = Effect.gen(function* () {
      if ((yield* sql`DELETE FROM sample_data RETURNING 1`).length === 0) return
      yield* changing("data", sql.batch(tablesWithSample.map((table) => sql`DELETE FROM ${sql(table)}`)))
      // Data derived from the sample is removed too, or it would look real until the first sync has ended.
      yield* changing("scores", sql`DELETE FROM cve_score`)
      yield* changing("weakness", sql`DELETE FROM weakness_document WHERE name IN ('statistics', 'exploited')`)
      yield* sql`UPDATE source SET succeeded_at = NULL, records = 0, cursor = '[]' WHERE name LIKE ${derivedSource("%")}`
    })

    return SyncStore.of({
      states: sourceStates(sql),
      cursorOf: (name) =>
        firstRow(sql<{ cursor: Array<[string, string]> }>`SELECT cursor FROM source WHERE name = ${name}`).pipe(
          Effect.map((row) => new Map(row?.cursor)),
        ),
      acquire: yield* sourceLeaser,
      reportTroubles: (troubles, tell) =>
        sql<{ name: string }>`
          UPDATE source SET reported_trouble = found.value FROM jsonb_each_text(${toJson(Object.fromEntries(troubles))}) AS found
          WHERE name = found.key AND reported_trouble IS DISTINCT FROM found.value RETURNING name`.pipe(
          Effect.flatMap((rows) => (rows.length === 0 ? Effect.void : tell(new Set(rows.map(({ name }) => name))))),
          sql.withTransaction,
          orUnavailable,
        ),
      removeSample: Effect.asVoid(Effect.when(changing("sources", removeSample), isSample(sql))),
      // A data directory may never see a server, whose upkeep would trim the log.
      maintain: Effect.andThen(trimChangeLog(sql), yield* maintainer),
    })
  }),
)

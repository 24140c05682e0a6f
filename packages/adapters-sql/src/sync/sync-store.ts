import type { Coverage } from "@glacis/domain/sync/coverage"
import { StaleAfterDays } from "@glacis/domain/sync/data-age"
import { derivedSource } from "@glacis/domain/sync/derivation"
import { coverageOf, type SourceState, SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { maintainer } from "../database/maintain.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"
import { sourceLeaser } from "./lease.ts"

const tablesWithSample = ["advisory", "advisory_document", "advisory_package", "cve", "cve_detail", "kev"]

type StateRow = Omit<SourceState, "dataDate"> & { readonly dataDate: Date | null }

export const syncStoreLayer = Layer.effect(
  SyncStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const isSample = Effect.map(orUnavailable(sql`SELECT 1 FROM sample_data`), (rows) => rows.length > 0)

    const states = sql<StateRow>`
      SELECT name, records, rejected, data_date, generation, error, from_files,
        (extract(epoch FROM failing_since) * 1000)::float8 AS failing_since,
        (extract(epoch FROM attempted_at) * 1000)::float8 AS attempted_at,
        (extract(epoch FROM succeeded_at) * 1000)::float8 AS succeeded_at,
        CASE WHEN lease_id IS NOT NULL
          THEN jsonb_build_object('alive', lease_until >= clock_timestamp(), 'step', step, 'fraction', fraction)
        END AS run
      FROM source`.pipe(
      Effect.map(
        (rows) => new Map(rows.map((row) => [row.name, { ...row, dataDate: row.dataDate?.toISOString() ?? null }])),
      ),
      orUnavailable,
    )

    const limitOverride = yield* StaleAfterDays
    const loadCoverage = Effect.zipWith(states, isSample, (byName, sample) => coverageOf(byName, sample, limitOverride))

    const removeSample = Effect.gen(function* () {
      if ((yield* sql`DELETE FROM sample_data RETURNING 1`).length === 0) return
      yield* changing("data", sql.batch(tablesWithSample.map((table) => sql`DELETE FROM ${sql(table)}`)))
      // What was computed from the sample would otherwise pass for real until the first sync has ended.
      yield* changing("scores", sql`DELETE FROM cve_score`)
      yield* changing("weakness", sql`DELETE FROM weakness_document WHERE name IN ('statistics', 'exploited')`)
      yield* sql`UPDATE source SET succeeded_at = NULL, records = 0, cursor = '[]' WHERE name LIKE ${derivedSource("%")}`
    })

    return SyncStore.of({
      coverage: cache<Coverage>("sources", 1).get("all", loadCoverage),
      states,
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
      removeSample: Effect.asVoid(Effect.when(changing("sources", removeSample), isSample)),
      maintain: yield* maintainer,
    })
  }),
)

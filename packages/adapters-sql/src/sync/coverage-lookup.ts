import type { Coverage } from "@glacis/domain/sync/coverage"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { StaleAfterDays } from "@glacis/domain/sync/data-age"
import { coverageOf } from "@glacis/domain/sync/sync-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { Revisions } from "../database/revisions.ts"
import { isSample, sourceStates } from "./states.ts"

export const coverageLookupLayer = Layer.effect(
  CoverageLookup,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const limitOverride = yield* StaleAfterDays
    const loadCoverage = Effect.zipWith(sourceStates(sql), isSample(sql), (byName, sample) =>
      coverageOf(byName, sample, limitOverride),
    )

    return CoverageLookup.of({
      coverage: cache<Coverage>("sources", 1).get("all", loadCoverage),
    })
  }),
)

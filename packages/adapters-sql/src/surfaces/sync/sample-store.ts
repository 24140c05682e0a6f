import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { type SampleData, SampleStore } from "@glacis/domain/surfaces/sync/sample-store"
import { Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { Revisions } from "../../database/revisions.ts"

export const sampleStoreLayer = Layer.effect(
  SampleStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const [advisories, cves] = [yield* AdvisoryStore, yield* CveStore]

    const load = Effect.fnUntraced(function* (sample: SampleData) {
      const claimed = yield* sql`
        INSERT INTO sample_data SELECT true
        WHERE NOT EXISTS (SELECT 1 FROM advisory UNION ALL SELECT 1 FROM cve UNION ALL SELECT 1 FROM kev)
          AND NOT EXISTS (SELECT 1 FROM source WHERE succeeded_at IS NOT NULL OR lease_until > clock_timestamp() AND lease_id IS NOT NULL)
        ON CONFLICT DO NOTHING RETURNING 1`
      if (claimed.length === 0) return
      yield* advisories.save(sample.advisories)
      yield* cves.save(sample.cves)
      yield* cves.replaceKev(Stream.fromIterable(sample.kev))
    })

    return SampleStore.of({ load: (sample) => changing("sources", load(sample)) })
  }),
)

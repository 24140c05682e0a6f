import { cwesOf } from "@glacis/domain/intel/weakness/statistics"
import type { Corroboration, DescribedCve } from "@glacis/domain/intel/weakness/techniques/corroborate"
import {
  type ModelVersions,
  type StoredClaim,
  type StoredVerdict,
  TechniqueStore,
} from "@glacis/domain/intel/weakness/techniques/technique-store"
import { Array as Arrays, Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { keyList } from "../../database/key-list.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf } from "../../database/rows.ts"
import { knownCves, type Slice } from "./known-cves.ts"

interface DescribedRow {
  readonly id: string
  readonly description: string
  readonly cweIds: ReadonlyArray<string>
}

const toDescribed = ({ id, description, cweIds }: DescribedRow): DescribedCve => ({
  id,
  description,
  cwes: cwesOf(cweIds),
})

/** Few enough that requests are answered between two batches. */
const judgedInOneTurn = 100

export const techniqueStoreLayer = Layer.effect(
  TechniqueStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const { slices, within, described } = yield* knownCves
    const verdicts = cache<StoredVerdict>("techniques", 10_000)

    const loadVerdicts = (ids: ReadonlyArray<string>) =>
      sql<StoredVerdict & { cveId: string }>`
        SELECT cve_id, state, (
          SELECT coalesce(jsonb_agg(
            jsonb_build_object('cveId', cve_id, 'techniqueId', technique_id, 'score', score, 'sources', sources,
              'versions', versions) ORDER BY score DESC), '[]')
          FROM technique_claim claim WHERE claim.cve_id = verdict.cve_id) AS claims
        FROM technique_verdict verdict WHERE cve_id = ANY(${keyList(sql, ids)})`.pipe(
        Effect.map((rows) => new Map(rows.map((row) => [row.cveId, row]))),
        orUnavailable,
      )

    const rejudge = Effect.fnUntraced(function* (
      slice: Slice,
      versions: ModelVersions,
      judge: (cve: DescribedCve) => Corroboration,
    ) {
      // The row of a CVE that is gone has no stamp.
      const outdated = yield* sql<DescribedRow & { stamp: string | null }>`
        SELECT coalesce(id, cve_id) AS id, description, cwe_ids, known.stamp::text
        FROM (
          SELECT *, md5(${versions.model}::text || cwe_ids::text || description)::uuid AS stamp
          FROM (${described((column) => within(column, slice))}) described
        ) known
        FULL JOIN (SELECT * FROM technique_verdict WHERE ${within("cve_id", slice)}) verdict ON cve_id = id
        WHERE known.stamp IS DISTINCT FROM verdict.stamp`
      if (outdated.length === 0) return 0
      const present = outdated.filter(({ stamp }) => stamp !== null)
      const judgeAll = (rows: typeof present) =>
        rows.map((row) => ({ cve_id: row.id, stamp: row.stamp, ...judge(toDescribed(row)) }))
      const turns = yield* Effect.forEach(Arrays.chunksOf(present, judgedInOneTurn), (rows) =>
        Effect.map(Effect.yieldNow, () => judgeAll(rows)),
      )
      const judged = turns.flat()
      const claims = judged.flatMap(({ cve_id, claims }) =>
        claims.map(({ techniqueId, ...claim }) => ({ ...claim, technique_id: techniqueId, cve_id, versions })),
      )
      const ids = outdated.map(({ id }) => id)
      const replace = (table: string, rows: ReadonlyArray<object>) => [
        sql`DELETE FROM ${sql(table)} WHERE cve_id = ANY(${ids})`,
        sql`INSERT INTO ${sql(table)} SELECT * FROM jsonb_populate_recordset(NULL::${sql(table)}, ${toJson(rows)})`,
      ]
      const statements = [...replace("technique_verdict", judged), ...replace("technique_claim", claims)]
      yield* changing("techniques", sql.batch(statements))
      return judged.length
    }, orUnavailable)

    return TechniqueStore.of({
      verdicts: (ids) => verdicts.getMany(ids, loadVerdicts),
      claimsOf: (id, { limit, offset }) =>
        Effect.all({
          total: countOf(sql`SELECT count(*) FROM technique_claim WHERE technique_id = ${id}`),
          items: orUnavailable(sql<StoredClaim>`
            SELECT * FROM technique_claim WHERE technique_id = ${id} ORDER BY cve_id LIMIT ${limit} OFFSET ${offset}`),
        }),
      describe: (ids) =>
        sql<DescribedRow>`${described((column) => sql`${sql(column)} = ANY(${ids})`)}`.pipe(
          Effect.map((rows) => rows.map(toDescribed)),
          orUnavailable,
        ),
      rejudge: (versions, judge) => Stream.runSum(Stream.mapEffect(slices, (slice) => rejudge(slice, versions, judge))),
    })
  }),
)

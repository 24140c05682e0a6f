import {
  type CategoryTotals,
  type ScorableCve,
  ScoreStore,
  type StoredScore,
} from "@glacis/domain/intel/scoring/score-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf } from "../../database/rows.ts"

const scoreRow = ({ cveId, highProfile, inKev, ...rest }: StoredScore) => ({
  ...rest,
  cve_id: cveId,
  high_profile: highProfile,
  in_kev: inKev,
})

export const scoreStoreLayer = Layer.effect(
  ScoreStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const totals = cache<number>("scores", 200)

    return ScoreStore.of({
      subjectsAfter: (after, limit) =>
        orUnavailable(sql<ScorableCve>`
          SELECT id, status, cvss, coalesce((SELECT products FROM cve_detail d WHERE d.id = page.id), '[]') AS products
          FROM (
            (SELECT id, status, cvss FROM cve WHERE id > ${after} ORDER BY id LIMIT ${limit})
            UNION ALL
            (SELECT cve_id, NULL, NULL FROM kev
             WHERE cve_id > ${after} AND (SELECT 1 FROM cve WHERE id = cve_id) IS NULL ORDER BY cve_id LIMIT ${limit})
            ORDER BY id LIMIT ${limit}
          ) AS page ORDER BY id`),

      // Most scores stay as they were, and those rows are not written.
      replaceRange: ({ after, through }, scores) => {
        const inRange = sql`cve_id > ${after} AND ${through === undefined ? sql`true` : sql`cve_id <= ${through}`}`
        const write = sql`
          WITH fresh AS (SELECT * FROM jsonb_populate_recordset(NULL::cve_score, ${toJson(scores.map(scoreRow))})),
          gone AS (DELETE FROM cve_score WHERE ${inRange} AND cve_id NOT IN (SELECT cve_id FROM fresh))
          INSERT INTO cve_score (SELECT * FROM fresh EXCEPT SELECT * FROM cve_score WHERE ${inRange})
          ON CONFLICT (cve_id) DO UPDATE SET score = excluded.score, tier = excluded.tier, category = excluded.category,
            high_profile = excluded.high_profile, in_kev = excluded.in_kev, ransomware = excluded.ransomware,
            categories = excluded.categories`
        return Effect.asVoid(changing("scores", write))
      },

      ranked: Effect.fnUntraced(function* ({ list, tier, category }, { limit, offset }) {
        const where = sql.and([
          list === "high_profile" ? sql`high_profile` : sql`category IS NOT NULL`,
          tier === undefined ? sql`true` : sql`tier = ${tier}`,
          category === undefined ? sql`true` : sql`${category} = ANY(categories)`,
        ])
        const rows = yield* sql<{ cveId: string }>`
          SELECT cve_id FROM cve_score WHERE ${where}
          ORDER BY tier, score DESC, cve_id DESC LIMIT ${limit} OFFSET ${offset}`
        const count = countOf(sql`SELECT count(*) FROM cve_score WHERE ${where}`)
        const total = yield* totals.get(JSON.stringify([list, tier, category]), count)
        return { items: rows.map(({ cveId }) => cveId), total }
      }, orUnavailable),

      categoryTotals: cache<ReadonlyArray<CategoryTotals>>("scores", 1).get(
        "all",
        orUnavailable(sql<CategoryTotals>`
          SELECT listed AS category, count(*)::int AS cves, count(*) FILTER (WHERE in_kev)::int AS kev,
            count(*) FILTER (WHERE ransomware)::int AS ransomware, max(score) AS highest_score
          FROM cve_score, unnest(categories) AS listed WHERE category IS NOT NULL GROUP BY listed`),
      ),
    })
  }),
)

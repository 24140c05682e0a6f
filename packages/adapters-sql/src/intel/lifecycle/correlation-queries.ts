import type {
  CorrelationFilter,
  CorrelationTotals,
  FoundCorrelation,
  OpenFlaws,
} from "@glacis/domain/intel/lifecycle/lifecycle-store"
import type { PageRequest } from "@glacis/domain/kernel/paging"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf, onlyRow } from "../../database/rows.ts"

export const correlationQueries = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { cache } = yield* Revisions
  const totals = cache<CorrelationTotals>("data", 1)
  const flaws = cache<ReadonlyMap<string, OpenFlaws>>("data", 100)
  const joined = sql`eol_cve e LEFT JOIN kev k USING (cve_id)`

  const whereOf = ({ cveId, product, nonFixableOn, kevOnly, minCvss }: CorrelationFilter) =>
    sql.and(
      [
        cveId !== undefined && sql`e.cve_id = ${cveId}`,
        product !== undefined && sql`e.product = ${product}`,
        nonFixableOn !== undefined && sql`e.non_fixable_from <= ${nonFixableOn}::date`,
        kevOnly === true && sql`k.cve_id IS NOT NULL`,
        minCvss !== undefined && sql`e.cvss >= ${minCvss}::float8`,
      ].filter((condition) => condition !== false),
    )

  const loadTotals = (today: string) =>
    onlyRow(sql<CorrelationTotals>`
      SELECT count(*)::int AS cves, count(*) FILTER (WHERE stuck)::int AS non_fixable,
        count(k.cve_id) FILTER (WHERE stuck)::int AS non_fixable_in_kev
      FROM (SELECT cve_id, min(non_fixable_from) <= ${today}::date AS stuck FROM eol_cve GROUP BY cve_id) e
      LEFT JOIN kev k USING (cve_id)`)

  const loadFlaws = (product: string) =>
    sql<OpenFlaws & { name: string }>`
      SELECT r.name, count(*) FILTER (WHERE r.certain)::int AS unfixed,
        count(*) FILTER (WHERE NOT r.certain)::int AS undetermined,
        CASE WHEN bool_or(r.certain) THEN max(e.cvss) FILTER (WHERE r.certain) ELSE 0 END AS worst_cvss,
        count(k.cve_id) FILTER (WHERE r.certain)::int AS in_kev
      FROM ${joined},
        LATERAL (SELECT unnest(e.unfixed), true UNION ALL SELECT unnest(e.undetermined), false) AS r (name, certain)
      WHERE e.product = ${product} GROUP BY r.name`.pipe(
      Effect.map((rows) => new Map(rows.map((row) => [row.name, row]))),
      orUnavailable,
    )

  return {
    correlations: (filter: CorrelationFilter, { limit, offset }: PageRequest) =>
      Effect.all({
        items: orUnavailable(sql<FoundCorrelation>`
          SELECT e.cve_id, e.product, e.cvss, e.matched_by, e.unfixed, e.fixed, e.undetermined,
            k.cve_id IS NOT NULL AS in_kev
          FROM ${joined} WHERE ${whereOf(filter)}
          ORDER BY in_kev DESC, e.cvss DESC NULLS LAST, e.cve_id DESC, e.product LIMIT ${limit} OFFSET ${offset}`),
        total: countOf(sql`SELECT count(*) FROM ${joined} WHERE ${whereOf(filter)}`),
      }),
    totals: (today: string) => totals.get(today, loadTotals(today)),
    openFlaws: (product: string) => flaws.get(product, loadFlaws(product)),
  }
})

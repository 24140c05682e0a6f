import {
  type CveFilters,
  type CveQuery,
  countedAhead,
  type TextQuery,
} from "@glacis/domain/intel/cve/search/cve-search"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { Effect } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf, onlyRow } from "../../database/rows.ts"
import { filterClause, idsOf, orderings, textClause } from "./search-clauses.ts"
import { oddsFrom } from "./text-odds.ts"

const sampledBytes = 500_000

/** Past this share of candidates, scanning every text is quicker than checking what the index finds. */
const scanAbove = 0.2

const mostRowsToTry = 12_000

const leavesFew = ({ kevOnly, hasAnalysis, vendor, product }: CveFilters): boolean =>
  kevOnly === true || hasAnalysis === true || vendor !== undefined || product !== undefined

export const textSearcher = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const revisions = yield* Revisions
  const samples = revisions.cache<ReturnType<typeof oddsFrom>>("sources", 1)

  const loadSample = sql<{ id: string; text: string }>`
    SELECT id, text FROM cve_text
    TABLESAMPLE SYSTEM (100.0 * ${sampledBytes}::int / greatest(pg_relation_size('cve_text'), ${sampledBytes}::int))`.pipe(
    Effect.map(oddsFrom),
    orUnavailable,
  )

  /** Raises `work_mem`: without room for a hash, the planner would go through all the matches again for every row. */
  const withRoomToHash = <A, E>(query: Effect.Effect<A, E>) =>
    sql.withTransaction(Effect.andThen(sql`SET LOCAL work_mem = '256MB'`, query))

  /** Tests a row against a hash of the matches, or of the others when those are fewer. */
  const isAmong = (matches: Statement.Fragment, share: number): Statement.Fragment =>
    share > 0.5
      ? sql`(f.id IN (SELECT t.id FROM cve_text t WHERE NOT (${matches}))) IS FALSE`
      : sql`(f.id IN (SELECT t.id FROM cve_text t WHERE ${matches})) IS TRUE`

  return Effect.fnUntraced(function* ({ filters, order, limit, offset }: CveQuery, text: TextQuery) {
    const odds = (yield* samples.get("all", loadSample))(text)
    const filtered = filterClause(sql, filters)
    const matches = textClause(sql, text, odds.candidates > scanAbove ? "scan" : "index")
    const ordering = sql.literal(orderings[order])
    const [end, cap] = [offset + limit, offset + countedAhead]
    // The planner drops the join when neither a filter nor the order needs it.
    const matching = sql`
      SELECT t.id, substr(t.id, 5, 4) AS year, f.published, f.cvss
      FROM cve_text t LEFT JOIN cve_facet f ON f.id = t.id WHERE ${filtered} AND ${matches}`
    const result = (ids: ReadonlyArray<string>, counted: number) => ({
      ids,
      total: Math.min(counted, cap),
      totalCapped: counted > cap,
    })

    // Common text is found fastest by reading rows in the requested order, unless all its matches lie at the far end.
    const wholeId = text.idPrefix !== undefined && isCveId(text.idPrefix) && order === "year:desc"
    const rowsToTry = Math.ceil((4 * end) / odds.matching)
    if (!wholeId && odds.matching > 0.02 && rowsToTry <= mostRowsToTry) {
      const first = yield* idsOf(sql`
        SELECT id FROM (SELECT * FROM cve_facet f WHERE ${filtered} ORDER BY ${ordering} LIMIT ${rowsToTry}) f
        WHERE (SELECT ${matches} FROM cve_text t WHERE t.id = f.id) ORDER BY ${ordering} LIMIT ${end}`)
      const count = sql<{ count: bigint }>`SELECT count(*) FROM (${matching} LIMIT ${cap + 1}) counted`
      if (first.length === end) return result(first.slice(offset), yield* countOf(count.unprepared))
    }
    // The CVE that was asked for comes before those that mention it.
    const ranking = wholeId ? sql`f.id = ${text.idPrefix} DESC, ${ordering}` : ordering
    // With many matches, walking the order's index and testing each row is quicker than sorting the matches.
    const isHashed = odds.matching > 0.03 && !wholeId && !leavesFew(filters)
    const rows = isHashed
      ? sql`cve_facet f WHERE ${filtered} AND ${isAmong(matches, odds.matching)}`
      : sql`(${matching} OFFSET 0) f`
    const sorted = sql`SELECT id FROM ${rows} ORDER BY ${ranking} LIMIT ${cap + 1}`
    const paged = sql<{ page: ReadonlyArray<string>; counted: number }>`
      SELECT ids[${offset + 1}::int : ${end}::int] AS page, cardinality(ids) AS counted
      FROM (SELECT ARRAY(${sorted}) AS ids OFFSET 0) found`
    const { page, counted } = yield* onlyRow(isHashed ? withRoomToHash(paged.unprepared) : paged.unprepared)
    return result(page, counted)
  })
})

import type { CveFilters, CveOrder, ScoreFilters, TextQuery } from "@glacis/domain/intel/cve/search/cve-search"
import { Effect, Predicate } from "effect"
import type { SqlClient, Statement } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { indexedLength } from "./text-odds.ts"

type Sql = SqlClient.SqlClient

/** Each is the order of an index on `cve_facet`, and ends in the id so that pages never overlap. */
export const orderings: Readonly<Record<CveOrder, string>> = {
  "year:desc": "f.year DESC, length(f.id) DESC, f.id DESC",
  "published:desc": "f.published DESC NULLS LAST, f.id DESC",
  "published:asc": "f.published NULLS LAST, f.id",
  "cvss:desc": "f.cvss DESC NULLS LAST, f.id DESC",
  "cvss:asc": "f.cvss NULLS LAST, f.id",
}

const given = <Value>(value: Value | undefined, clause: (value: Value) => Statement.Fragment) =>
  value === undefined ? undefined : clause(value)

const scoreClause = (sql: Sql, { atLeast = 0, tier, watchedOnly }: ScoreFilters): Statement.Fragment =>
  sql.and([
    sql`score >= ${atLeast}::float8`,
    ...(tier === undefined ? [] : [sql`tier = ${tier}::smallint`]),
    ...(watchedOnly ? [sql`category IS NOT NULL`] : []),
  ])

/** The condition on `cve_facet f`. */
export const filterClause = (sql: Sql, filters: CveFilters): Statement.Fragment => {
  const all = (clauses: ReadonlyArray<Statement.Fragment | undefined>) =>
    sql.and(clauses.filter(Predicate.isNotUndefined))
  const product = [
    given(filters.vendor, (vendor) => sql`vendor = ${vendor}`),
    given(filters.product, (name) => sql`product = ${name}`),
  ]
  // These tables are small. As an array, each is looked up by id instead of being joined to every row.
  const listedIn = (table: string) => sql`f.id = ANY(ARRAY(SELECT cve_id FROM ${sql(table)}))`
  const notAnalysed = sql`(f.id IN (SELECT cve_id FROM cve_analysis)) IS NOT TRUE`
  return all([
    given(filters.year, (year) => sql`f.year = ${year}::smallint`),
    given(filters.severity, (severity) => sql`f.severity = ${severity}`),
    given(filters.epssMin, (score) => sql`f.epss >= ${score}::float8`),
    given(filters.publishedFrom, (day) => sql`f.published >= ${`${day}T00:00:00Z`}::timestamptz`),
    given(filters.publishedUntil, (day) => sql`f.published < ${`${day}T24:00:00Z`}::timestamptz`),
    given(filters.hasAnalysis, (wanted) => (wanted ? listedIn("cve_analysis") : notAnalysed)),
    given(filters.score, (score) => sql`f.id IN (SELECT cve_id FROM cve_score WHERE ${scoreClause(sql, score)})`),
    filters.kevOnly ? listedIn("kev") : undefined,
    product.some(Predicate.isNotUndefined)
      ? sql`f.id IN (SELECT cve_id FROM cve_product WHERE ${all(product)})`
      : undefined,
  ])
}

const literally = (text: string): string => text.replace(/[\\%_]/g, "\\$&")

/** The condition on `cve_text t`. Only LIKE can use the index, but it is the slower test when rows are scanned. */
export const textClause = (
  sql: Sql,
  { text, wholeWord, idPrefix }: TextQuery,
  way: "index" | "scan",
): Statement.Fragment => {
  const folded = (part: string) => (wholeWord ? sql`${`\t${part.toLowerCase()}\t`}::text` : sql`fold_text(${part})`)
  const head = [...text].slice(0, indexedLength).join("")
  const indexed = sql`t.text LIKE '%' || ${folded(literally(head))} || '%'`
  // Not `strpos`, which counts the characters before a match, and so takes three times as long.
  const scanned = sql`split_part(t.text, ${folded(text)}, 1) <> t.text`
  const inDescription = way === "scan" ? scanned : sql.and(head === text ? [indexed] : [indexed, scanned])
  return idPrefix === undefined ? inDescription : sql.or([sql`t.id LIKE ${`${literally(idPrefix)}%`}`, inDescription])
}

/** Unprepared, as every search here is: the best plan depends on the values. */
export const idsOf = (query: Statement.Statement<{ id: string }>) =>
  Effect.map(orUnavailable(query.unprepared), (rows) => rows.map(({ id }) => id))

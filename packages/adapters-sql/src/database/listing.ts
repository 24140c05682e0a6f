import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { Page, PageRequest } from "@glacis/domain/kernel/paging"
import { Effect } from "effect"
import type { SqlClient, Statement } from "effect/sql"
import { orUnavailable } from "./errors.ts"
import { instant } from "./instant.ts"
import { countOf, firstRow } from "./rows.ts"

/** Selects a timestamp column as the API writes it. */
export const instantColumn = (name: string, table: string): string => `${instant(`${table}.${name}`)} AS ${name}`

/** A condition that holds for every row when no value is asked for. */
export const equalIfGiven = (
  sql: SqlClient.SqlClient,
  expression: string,
  value: string | boolean | undefined,
): Statement.Fragment => (value === undefined ? sql`true` : sql`${sql.literal(expression)} = ${value}`)

export interface RowReader<Row> {
  find(where: Statement.Fragment): Effect.Effect<Row | undefined, Unavailable>
  page(where: Statement.Fragment, page: PageRequest): Effect.Effect<Page<Row>, Unavailable>
}

/** Reads rows whose column names are those of a reply. */
export const listing = <Row extends object>(
  sql: SqlClient.SqlClient,
  parts: { readonly columns: string; readonly from: string; readonly order: string },
): RowReader<Row> => {
  const [columns, from, order] = [sql.literal(parts.columns), sql.literal(parts.from), sql.literal(parts.order)]
  return {
    find: (where) => firstRow(sql<Row>`SELECT ${columns} FROM ${from} WHERE ${where}`.withoutTransform),
    page: (where, { limit, offset }) =>
      Effect.all({
        items: orUnavailable(
          sql<Row>`SELECT ${columns} FROM ${from} WHERE ${where} ORDER BY ${order} LIMIT ${limit} OFFSET ${offset}`
            .withoutTransform,
        ),
        total: countOf(sql`SELECT count(*) FROM ${from} WHERE ${where}`),
      }),
  }
}

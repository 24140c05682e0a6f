import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Option, Stream } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"

/** Small enough that no statement over a slice holds up the embedded engine. */
const sliceSize = 1000

/** CVE ids above `after`, up to and including `upTo`. */
export interface Slice {
  readonly after: string
  readonly upTo: string
}

const aboveEveryId = "D"

export const knownCves = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient

  const sliceAfter = (after: string) =>
    sql<{ id: string }>`SELECT id FROM cve WHERE id > ${after} ORDER BY id OFFSET ${sliceSize} LIMIT 1`.pipe(
      Effect.map(([last]) => [[{ after, upTo: last?.id ?? aboveEveryId }], Option.fromUndefinedOr(last?.id)] as const),
      orUnavailable,
    )
  /** Together they cover every id, stored or not. */
  const slices: Stream.Stream<Slice, Unavailable> = Stream.paginate("", sliceAfter)

  const within = (column: string, { after, upTo }: Slice): Statement.Fragment =>
    sql`${sql(column)} > ${after} AND ${sql(column)} <= ${upTo}`

  /** The CVEs that are not rejected, those that only KEV knows among them, with what both sources say. */
  const described = (where: (column: string) => Statement.Fragment): Statement.Fragment => sql`
    SELECT coalesce(c.id, k.cve_id) AS id, coalesce(nullif(c.description, ''), k.description, '') AS description,
      coalesce(c.cwe_ids, '{}') || coalesce(k.cwe_ids, '{}') AS cwe_ids
    FROM (SELECT * FROM cve WHERE ${where("id")}) c
    FULL JOIN (SELECT * FROM kev WHERE ${where("cve_id")}) k ON k.cve_id = c.id
    WHERE c.status IS DISTINCT FROM 'Rejected' OR k.cve_id IS NOT NULL`

  return { slices, within, described }
})

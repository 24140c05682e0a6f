import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { Revisions } from "../../database/revisions.ts"

const rowsAtOnce = 2000

/** Brings the facets up to date with the `epss` table, in short statements that write only the scores that changed. */
export const epssCopier = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions

  const copyAfter = (after: string) =>
    sql<{ last: string | null }>`
      WITH next AS (
        SELECT id, epss, (SELECT score FROM epss WHERE cve_id = id) AS score
        FROM cve_facet WHERE id > ${after} ORDER BY id LIMIT ${rowsAtOnce}
      ), copied AS (
        UPDATE cve_facet f SET epss = (SELECT score FROM epss WHERE cve_id = f.id)
        WHERE id = ANY(ARRAY(SELECT id FROM next WHERE epss IS DISTINCT FROM score))
      )
      SELECT max(id) AS last FROM next`

  return Effect.gen(function* () {
    let after: string | null = ""
    while (after !== null) {
      const copied: ReadonlyArray<{ last: string | null }> = yield* changing("data", copyAfter(after))
      after = copied[0]?.last ?? null
    }
  })
})

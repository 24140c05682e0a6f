import { inBackground } from "@glacis/domain/sync/background"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "./errors.ts"

interface Due {
  readonly name: string
  readonly vacuum: boolean
}

/**
 * Does the work of autovacuum, which the embedded engine lacks. It takes one table at a time, and only if a tenth of it
 * has changed, since a long statement holds up every other. After inserts alone only small tables are vacuumed, since
 * only they are counted through an index.
 */
export const maintainer = Effect.map(SqlClient.SqlClient, (sql) => {
  const due = sql<Due>`
    SELECT name, vacuum FROM (
      SELECT s.relname::text AS name, n_mod_since_analyze > due OR reltuples < 0 AND size > 2 ^ 16 AS stale,
        n_dead_tup > due OR (n_ins_since_vacuum > due OR relallvisible = 0 AND size > 2 ^ 16) AND size < 2 ^ 26 AS vacuum
      FROM pg_stat_user_tables s JOIN pg_class ON oid = relid,
        LATERAL (SELECT 500 + reltuples / 10 AS due, pg_relation_size(relid) AS size) AS limits
      WHERE schemaname = current_schema()
    ) AS tables WHERE stale OR vacuum`

  const tidy = Effect.fnUntraced(function* ({ name, vacuum }: Due) {
    yield* sql`${sql.literal(vacuum ? "VACUUM ANALYZE" : "ANALYZE")} ${sql(name)}`
    // Merges a GIN index's pending list, which every search would otherwise have to read in full.
    yield* sql`
      SELECT gin_clean_pending_list(c.oid) FROM pg_index JOIN pg_class c ON c.oid = indexrelid
      WHERE indrelid = to_regclass(${name}) AND relam = (SELECT oid FROM pg_am WHERE amname = 'gin')`
  })

  // Failures are ignored, because a staging table that a sync is filling may be gone by its turn.
  return Effect.flatMap(orUnavailable(due), (tables) =>
    Effect.forEach(tables, (table) => Effect.ignore(tidy(table)), { discard: true }),
  ).pipe(inBackground)
})

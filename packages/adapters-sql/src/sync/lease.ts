import { randomUUID } from "node:crypto"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { clockSkewMillis } from "@glacis/domain/sync/data-age"
import type { Lease } from "@glacis/domain/sync/sync-store"
import { Clock, Effect } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"

interface HeldRow {
  readonly cursor: Array<[string, string]>
  readonly dataDate: Date | null
  readonly succeededAt: Date | null
  readonly fromFiles: boolean
  readonly records: number
}

/**
 * Leases go by the database's clock, which all replicas share.
 * Nobody knows what a killed run wrote, so it counts as a change.
 */
export const sourceLeaser = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions
  const leaseEnd = sql`clock_timestamp() + interval '10 seconds'`

  return Effect.fnUntraced(function* (name: string, notTriedSince?: number) {
    const leaseId = randomUUID()
    const startedAt = new Date(yield* Clock.currentTimeMillis)
    const future = new Date(startedAt.getTime() + clockSkewMillis)
    const due =
      notTriedSince === undefined
        ? sql`true`
        : sql`(source.attempted_at <= ${new Date(notTriedSince)} OR source.attempted_at > ${future})`
    const held = yield* firstRow(sql<HeldRow>`
      INSERT INTO source (name, attempted_at, lease_id, lease_until, step)
      VALUES (${name}, ${startedAt}, ${leaseId}, ${leaseEnd}, 'starting')
      ON CONFLICT (name) DO UPDATE SET attempted_at = excluded.attempted_at, lease_id = excluded.lease_id,
        lease_until = excluded.lease_until, step = excluded.step, fraction = NULL,
        generation = source.generation + (source.lease_id IS NOT NULL)::int
      WHERE (source.lease_id IS NULL OR source.lease_until < clock_timestamp()) AND ${due}
      RETURNING cursor, data_date, succeeded_at, from_files, records`)
    if (held === undefined) return undefined

    const update = (assignments: Statement.Fragment): Effect.Effect<void, Unavailable> =>
      orUnavailable(
        sql`UPDATE source SET ${assignments} WHERE name = ${name} AND lease_id = ${leaseId} RETURNING 1`,
      ).pipe(
        Effect.flatMap((rows) =>
          rows.length > 0 ? Effect.void : new Unavailable({ detail: `Another process took over the sync of ${name}` }),
        ),
      )

    const lease: Lease = {
      cursor: new Map(held.cursor),
      dataDate: held.dataDate?.toISOString() ?? null,
      age: held.succeededAt === null ? undefined : { asOf: held.succeededAt.getTime(), fromFiles: held.fromFiles },
      records: held.records,
      reset: Effect.map(
        changing("sources", update(sql`cursor = '[]', data_date = NULL, succeeded_at = NULL, records = 0`)),
        () => ({ ...lease, cursor: new Map(), dataDate: null, age: undefined, records: 0 }),
      ),
      renew: (step, fraction) => update(sql`lease_until = ${leaseEnd}, step = ${step}, fraction = ${fraction}`),
      saveCursor: (cursor) => update(sql`cursor = ${toJson([...cursor])}`),
      finish: Effect.fnUntraced(function* ({ records, rejected, dataDate, complete, age, mayHaveChanged, error }) {
        const now = new Date(yield* Clock.currentTimeMillis)
        const succeededAt = complete ? new Date(age?.asOf ?? now) : null
        const outcome = sql`
          lease_id = NULL, records = ${records}, rejected = ${rejected}, data_date = ${dataDate},
          error = ${error?.replaceAll("\0", "").slice(0, 1000) ?? null},
          generation = generation + (${mayHaveChanged}::boolean OR ${complete}::boolean AND succeeded_at IS NULL)::int,
          failing_since = CASE WHEN ${error !== null}::boolean THEN least(failing_since, ${now})
            WHEN NOT ${complete}::boolean THEN failing_since END,
          from_files = CASE WHEN ${complete}::boolean THEN ${age?.fromFiles ?? false}::boolean ELSE from_files END,
          succeeded_at = coalesce(${succeededAt}, succeeded_at)`
        yield* changing("sources", update(outcome))
      }),
    }
    return lease
  })
})

import { dayOf } from "@glacis/domain/kernel/days"
import type { Meters } from "@glacis/domain/kernel/metering/meters"
import type { UsageName } from "@glacis/domain/kernel/metering/usage"
import { startOfDay } from "@glacis/domain/kernel/metering/usage"
import { inBackground } from "@glacis/domain/sync/background"
import { Clock, Effect, Semaphore } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"

interface Tally {
  readonly org_id: string
  readonly day: number
  readonly user_id: string
  readonly name: UsageName
  used: number
}

/** Counts in memory and writes once a second and at shutdown, so that no call waits for a commit to be counted. */
export const usageCounters = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const writing = yield* Semaphore.make(1)
  const pending = new Map<string, Tally>()

  const add = (tally: Tally): void => {
    const key = `${tally.org_id}${tally.day}${tally.user_id}${tally.name}`
    const known = pending.get(key)
    if (known === undefined) pending.set(key, tally)
    else known.used += tally.used
  }

  const flush = Effect.suspend(() => {
    const tallies = [...pending.values()]
    pending.clear()
    if (tallies.length === 0) return Effect.void
    // Ordered, so that replicas lock rows in one order and cannot deadlock.
    return sql`
      INSERT INTO usage_counter
      SELECT * FROM jsonb_populate_recordset(
        NULL::usage_counter, ${toJson(tallies.map((tally) => ({ ...tally, day: dayOf(tally.day) })))})
      ORDER BY org_id, day, user_id, name
      ON CONFLICT (org_id, day, user_id, name) DO UPDATE SET used = usage_counter.used + excluded.used`.pipe(
      Effect.tapError(() => Effect.sync(() => tallies.forEach(add))),
    )
  }).pipe(Effect.uninterruptible, writing.withPermit, orUnavailable)

  yield* Effect.addFinalizer(() => Effect.ignore(flush))
  yield* Effect.ignore(flush).pipe(Effect.delay("1 second"), Effect.forever, inBackground, Effect.forkScoped)

  const counters: Pick<Meters["Service"], "count" | "usage"> = {
    count: ({ orgId, userId }, names) =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        for (const name of names) add({ org_id: orgId, day: startOfDay(now), user_id: userId, name, used: 1 })
      }),
    usage: Effect.fnUntraced(function* (owner, since) {
      yield* flush
      const rows = yield* orUnavailable(sql<{ name: UsageName; used: number }>`
        SELECT name, sum(used)::float8 AS used FROM usage_counter
        WHERE ${"userId" in owner ? sql`user_id = ${owner.userId}` : sql`org_id = ${owner.orgId}`}
          AND day >= ${dayOf(since)}::date
        GROUP BY name`)
      return Object.fromEntries(rows.map(({ name, used }) => [name, used]))
    }),
  }
  return counters
})

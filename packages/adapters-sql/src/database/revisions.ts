import { setTimeout } from "node:timers/promises"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Clock, Context, Effect, Layer, Option } from "effect"
import { SqlClient } from "effect/sql"
import { LRUCache } from "lru-cache"
import { orUnavailable, promptly } from "./errors.ts"

/**
 * Each topic has a counter that every write to it bumps. Replicas poll the counters to learn of one another's changes.
 */
export type Topic =
  | "data"
  | "sources"
  | "weakness"
  | "techniques"
  | "flags"
  | "access"
  | "policy"
  | "approvals"
  | "actors"
  | "scores"
  | "watchlist"
  | "verdicts"

const trustMillis = 500

export interface RevisionCache<Value> {
  /** Loads all the misses in one call. A key that `load` leaves out is remembered as missing. */
  readonly getMany: <E>(
    keys: ReadonlyArray<string>,
    load: (missing: ReadonlyArray<string>) => Effect.Effect<ReadonlyMap<string, Value>, E>,
  ) => Effect.Effect<ReadonlyArray<Value | undefined>, E | Unavailable>
  readonly get: <E, R>(key: string, load: Effect.Effect<Value, E, R>) => Effect.Effect<Value, E | Unavailable, R>
}

/**
 * Tells readers outside the database, which is to say the lookup index, that what they hold is out of date. It runs in
 * the transaction of each write, before the commit, and its failure fails the write.
 */
export const Invalidation = Context.Reference<Effect.Effect<void, Unavailable>>("glacis/sql/Invalidation", {
  defaultValue: () => Effect.void,
})

const make = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const invalidation = yield* Invalidation
  let known: { readonly at: number; readonly values: ReadonlyMap<string, number> } | undefined
  let localWrites = 0

  /** Undefined inside a transaction, whose uncommitted rows must stay out of the caches. */
  const revisionOf = Effect.fnUntraced(function* (topic: Topic | "any") {
    if (Option.isSome(yield* Effect.serviceOption(sql.transactionService))) return undefined
    const now = yield* Clock.currentTimeMillis
    if (known !== undefined && Math.abs(now - known.at) < trustMillis) return known.values.get(topic) ?? 0
    const writesBefore = localWrites
    const rows = yield* promptly(
      orUnavailable(sql<{ topic: string; value: number }>`SELECT topic, value::float8 FROM revision`),
    )
    const values = new Map(rows.map((row) => [row.topic, row.value]))
    values.set(
      "any",
      rows.reduce((sum, { value }) => sum + value, 0),
    )
    if (localWrites === writesBefore) known = { at: now, values }
    return values.get(topic) ?? 0
  })

  // On the monotonic clock, because a wall clock that is set back would keep the process from ending.
  let seenByAllAt = 0
  const forget = Effect.sync(() => {
    localWrites++
    known = undefined
    seenByAllAt = performance.now() + trustMillis
  })
  // Waits before exit, so that a running server has seen a command's writes by the time the command ends.
  yield* Effect.addFinalizer(() => Effect.promise(() => setTimeout(Math.max(0, seenByAllAt - performance.now()))))

  /** For a write that can change a verdict, and that no cache here hangs on. */
  const invalidating = <A, E, R>(write: Effect.Effect<A, E, R>) =>
    write.pipe(Effect.tap(invalidation), sql.withTransaction, orUnavailable)

  /** Runs a write in a transaction that also tells every cache of the topic, here at once and elsewhere within 1 s. */
  const changing = <A, E, R>(topic: Topic, write: Effect.Effect<A, E, R>) =>
    write.pipe(
      Effect.tap(sql`
        INSERT INTO revision VALUES (${topic}, 1) ON CONFLICT (topic) DO UPDATE SET value = revision.value + 1`),
      Effect.tap(sql.afterCommit(forget)),
      invalidating,
    )

  const cache = <Value>(topic: Topic | "any", max: number): RevisionCache<Value> => {
    const entries = new LRUCache<string, { readonly revision: number; readonly value: Value | undefined }>({ max })
    const single = new LRUCache<string, { readonly revision: number; readonly value: Value }>({ max })
    return {
      get: Effect.fnUntraced(function* (key, load) {
        const revision = yield* revisionOf(topic)
        const hit = single.get(key)
        if (hit !== undefined && hit.revision === revision) return hit.value
        const value = yield* promptly(load)
        if (revision !== undefined) single.set(key, { revision, value })
        return value
      }),
      getMany: Effect.fnUntraced(function* (keys, load) {
        const revision = yield* revisionOf(topic)
        const missing = new Set<string>()
        const values = keys.map((key) => {
          const hit = entries.get(key)
          if (hit !== undefined && hit.revision === revision) return hit.value
          missing.add(key)
          return undefined
        })
        if (missing.size === 0) return values
        const loaded = yield* promptly(load([...missing]))
        if (revision !== undefined) for (const key of missing) entries.set(key, { revision, value: loaded.get(key) })
        return keys.map((key, index) => values[index] ?? loaded.get(key))
      }),
    }
  }

  return { changing, invalidating, cache, revisionOf }
})

export class Revisions extends Context.Service<Revisions, Effect.Success<typeof make>>()("glacis/sql/Revisions") {}

export const revisionsLayer = Layer.effect(Revisions, make)

import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Deferred, Effect, Exit, Option, Queue } from "effect"
import { SqlClient } from "effect/sql"
import { promptly } from "./errors.ts"

/**
 * Lets concurrent callers share one commit, and so one fsync: whatever arrives during a write goes into the next.
 * `write` gives one result for each item. A caller inside a transaction writes there, alone.
 */
export const groupCommit = Effect.fnUntraced(function* <Item, Result, E>(
  write: (items: ReadonlyArray<Item>) => Effect.Effect<(index: number) => Result, E>,
) {
  const sql = yield* SqlClient.SqlClient
  const waiting = yield* Queue.unbounded<{
    readonly item: Item
    readonly done: Deferred.Deferred<Result, E | Unavailable>
  }>()

  yield* Effect.gen(function* () {
    const group = yield* Queue.takeAll(waiting)
    const exit = yield* Effect.exit(promptly(write(group.map(({ item }) => item))))
    for (const [index, { done }] of group.entries()) {
      Deferred.doneUnsafe(
        done,
        Exit.map(exit, (resultAt) => resultAt(index)),
      )
    }
  }).pipe(Effect.forever, Effect.forkScoped)

  return Effect.fnUntraced(function* (item: Item) {
    if (Option.isSome(yield* Effect.serviceOption(sql.transactionService))) return (yield* write([item]))(0)
    const done = Deferred.makeUnsafe<Result, E | Unavailable>()
    Queue.offerUnsafe(waiting, { item, done })
    return yield* Deferred.await(done)
  })
})

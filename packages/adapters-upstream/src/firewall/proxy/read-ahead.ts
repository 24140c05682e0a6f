import { Effect, Semaphore } from "effect"

const atOnce = 8
const mostWaiting = 2000

/** Runs work that may turn out needless: apart from its caller, a few at a time, once for a name, and failing unseen. */
export const readerAhead = Effect.gen(function* () {
  const scope = yield* Effect.scope
  const turns = yield* Semaphore.make(atOnce)
  const waiting = new Set<string>()

  return <R>(name: string, work: Effect.Effect<unknown, unknown, R>): Effect.Effect<void, never, R> =>
    Effect.suspend(() => {
      if (waiting.has(name) || waiting.size >= mostWaiting) return Effect.void
      waiting.add(name)
      const forget = Effect.sync(() => waiting.delete(name))
      return work.pipe(turns.withPermit, Effect.ignore, Effect.ensuring(forget), Effect.forkIn(scope), Effect.asVoid)
    })
})

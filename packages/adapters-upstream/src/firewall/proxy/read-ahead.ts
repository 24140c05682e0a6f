import { Effect, Semaphore } from "effect"

const atOnce = 8
const mostWaiting = 2000

/** Prefetches in the background, a few at a time and once for each name. Failures are ignored. */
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

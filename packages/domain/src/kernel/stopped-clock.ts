import { type Clock, Effect } from "effect"

/** Always tells the time `at`, in epoch milliseconds. Waiting takes as long as on `clock`. */
export const stoppedAt = (clock: Clock.Clock, at: number): Clock.Clock =>
  Object.assign(Object.create(clock), { currentTimeMillisUnsafe: () => at, currentTimeMillis: Effect.succeed(at) })

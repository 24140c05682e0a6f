import { Context, Effect } from "effect"

/** True in work that no caller waits for. A store that can serve only one at a time lets callers go first. */
export const InBackground = Context.Reference<boolean>("glacis/sync/InBackground", { defaultValue: () => false })

export const inBackground = <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.provideService(work, InBackground, true)

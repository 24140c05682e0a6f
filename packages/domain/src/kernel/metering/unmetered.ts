import { Effect, Layer } from "effect"
import { Meters } from "./meters.ts"

/**
 * For a host that limits its callers itself: every charge is granted, and nothing is counted.
 * @public
 */
export const unmetered: Layer.Layer<Meters> = Layer.succeed(Meters, {
  charge: () => Effect.succeed({ granted: true, used: 0 }),
  count: () => Effect.void,
  usage: () => Effect.succeed({}),
})

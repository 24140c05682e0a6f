import { Context, Effect, Layer, Schema } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

/** A call from an address that a list does not hold. */
export const Observation = OpenStruct({
  observed_at: Instant,
  layer: Schema.Literals(["system", "key", "session_key"]),
  client_ip: Schema.String,
  allowlist: Schema.Array(Schema.String),
  path: Schema.String,
  method: Schema.String,
})
export type Observation = typeof Observation.Type

export const observationLimit = 100

const make = Effect.sync(() => {
  let retained: ReadonlyArray<Observation> = []
  let total = 0
  return {
    record: (observation: Observation): Effect.Effect<void> =>
      Effect.sync(() => {
        retained = [observation, ...retained.slice(0, observationLimit - 1)]
        total++
      }),
    /** Newest first. */
    read: Effect.sync(() => ({ retained, total })),
    /** Gives the number that it dropped. */
    clear: Effect.sync(() => {
      const dropped = retained.length
      retained = []
      total = 0
      return dropped
    }),
  }
})

/**
 * The latest calls to this process from unlisted addresses. They help while an allowlist is rolled out, and are no
 * audit log.
 */
export class Observations extends Context.Service<Observations, Effect.Success<typeof make>>()(
  "glacis/surfaces/Observations",
) {}

export const observationsLayer = Layer.effect(Observations, make)

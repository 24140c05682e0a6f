import { Effect, Layer } from "effect"
import { Unavailable } from "../errors.ts"
import { type FlagName, type FlagSources, FlagStore, type Preset, resolveFlags } from "./flags.ts"

/**
 * For a host that sets its flags in code: a preset, and the flags in which it differs. Nobody can change them.
 * @public
 */
export const fixedFlags = (
  preset: Preset,
  overrides: Partial<Record<FlagName, boolean>> = {},
): Layer.Layer<FlagStore> => {
  const sources: FlagSources = { preset, environment: new Map(Object.entries(overrides)), stored: new Map() }
  return Layer.succeed(FlagStore, {
    current: Effect.succeed({ ...sources, enabled: resolveFlags(sources) }),
    store: (name) => new Unavailable({ detail: `${name} is fixed by the service that embeds Glacis` }),
  })
}

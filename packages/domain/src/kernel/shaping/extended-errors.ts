import { Effect } from "effect"
import { FlagStore } from "../access/flags.ts"

/**
 * An error's code, as the fields that a transport adds to its body: none unless extended fields are on.
 * The error may be that the database is silent, and its reply must not wait for the database a second time.
 */
export const extendedErrorFields = <Fields extends object>(
  fields: Fields,
): Effect.Effect<Fields | undefined, never, FlagStore> =>
  FlagStore.use(({ current }) => current).pipe(
    Effect.timeout("1 second"),
    Effect.match({
      onSuccess: ({ enabled }) => (enabled.has("enable_extended_fields") ? fields : undefined),
      onFailure: () => undefined,
    }),
  )

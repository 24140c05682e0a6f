import type { FlagName } from "../access/flags.ts"
import type { Policy } from "../access/policy.ts"

/** For internal keys alone, while the plane and these flags are on. */
export const internalPolicy = (...flags: ReadonlyArray<FlagName>): Policy => ({
  plane: "internal",
  flags: ["int_api_enabled", ...flags],
  accepts: ["internal"],
})

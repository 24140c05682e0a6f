import { Context, type Effect } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { CveDetail } from "./cve-detail.ts"

/** A detail joins a dozen stores, and a few CVEs get most of the lookups. Without a cache it is assembled each time. */
export const CveDetailCache = Context.Reference<
  <E, R>(
    id: string,
    flags: Flags,
    assemble: Effect.Effect<CveDetail, E, R>,
  ) => Effect.Effect<CveDetail, E | Unavailable, R>
>("glacis/intel/CveDetailCache", { defaultValue: () => (_id, _flags, assemble) => assemble })

import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Coverage } from "./coverage.ts"

/** Which sources are loaded, and how old they are. Finding nothing counts as clean only in a loaded source. */
export class CoverageLookup extends Context.Service<
  CoverageLookup,
  {
    readonly coverage: Effect.Effect<Coverage, Unavailable>
  }
>()("glacis/sync/CoverageLookup") {}

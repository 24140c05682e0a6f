import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { SeatTerms } from "./seat-store.ts"

/** What an organisation has beyond its tier's seats. */
export class SeatLookup extends Context.Service<
  SeatLookup,
  {
    terms(orgId: string): Effect.Effect<SeatTerms, Unavailable>
  }
>()("glacis/firewall/SeatLookup") {}

import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

/** What a global admin has set for an organisation, on top of its tier. */
export interface SeatTerms {
  readonly purchased_seats: number
  readonly endpoint_topup: number
  /** Withholds the firewall entitlement. */
  readonly suspended: boolean
}

export const SeatRequestStatus = Schema.Literals(["pending", "approved", "rejected"])

export const SeatRequest = OpenStruct({
  id: Schema.String,
  org_id: Schema.String,
  requested_by: Schema.String,
  requested_seats: Schema.Int,
  note: Schema.NullOr(Schema.String),
  status: SeatRequestStatus,
  created_at: Instant,
  decided_by: Schema.NullOr(Schema.String),
  decided_at: Schema.NullOr(Instant),
  decision_reason: Schema.NullOr(Schema.String),
}).annotate({ identifier: "SeatRequest" })
export type SeatRequest = typeof SeatRequest.Type

export class SeatStore extends Context.Service<
  SeatStore,
  {
    changeTerms(orgId: string, change: Partial<SeatTerms>): Effect.Effect<void, Unavailable>
    /** The enabled users and the devices that are not revoked. */
    occupancy(orgId: string): Effect.Effect<{ readonly seats: number; readonly endpoints: number }, Unavailable>
    request(
      request: Pick<SeatRequest, "org_id" | "requested_by" | "requested_seats" | "note">,
    ): Effect.Effect<SeatRequest, Unavailable>
    findRequest(id: string): Effect.Effect<SeatRequest | undefined, Unavailable>
    listRequests(
      filter: Partial<Pick<SeatRequest, "org_id" | "requested_by" | "status">>,
      page: PageRequest,
    ): Effect.Effect<Page<SeatRequest>, Unavailable>
    /** Approving adds the seats. Gives undefined, and changes nothing, unless the request is pending. */
    decideRequest(
      id: string,
      decision: Pick<SeatRequest, "status" | "decided_by" | "decision_reason">,
    ): Effect.Effect<SeatRequest | undefined, Unavailable>
  }
>()("glacis/firewall/SeatStore") {}

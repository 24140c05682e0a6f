import { Clock, Effect } from "effect"
import { memberOf } from "../../kernel/access/caller.ts"
import type { Call } from "../../kernel/access/use-case.ts"
import { LimitReached } from "../../kernel/errors.ts"
import { CurrentLimits, type TierLimits } from "../../kernel/metering/limits.ts"
import { meterCalls } from "../../kernel/metering/monthly-calls.ts"
import { startOfMonth } from "../../kernel/metering/usage.ts"
import type { Tier } from "../../kernel/shaping/tier.ts"
import { plural } from "../../kernel/text.ts"
import { SeatLookup } from "./seat-lookup.ts"
import type { SeatTerms } from "./seat-store.ts"

/** Seats pool their endpoints and calls: any member may use what the others leave. */
const seatQuota = ({ baseSeats, endpointsPerSeat, callsPerSeat }: TierLimits, terms: SeatTerms) => {
  const seats = baseSeats + terms.purchased_seats
  return {
    seats,
    endpoints: seats * endpointsPerSeat + terms.endpoint_topup,
    calls: callsPerSeat === null ? null : seats * callsPerSeat,
  }
}

export const licenseOf = Effect.fnUntraced(function* (orgId: string, tier: Tier) {
  const currentLimits = yield* CurrentLimits
  const seatLookup = yield* SeatLookup
  const limits = currentLimits.tiers[tier]
  const terms = yield* seatLookup.terms(orgId)
  return { limits, terms, quota: seatQuota(limits, terms) }
})

/** Counts one evaluation against the organisation's calls for the UTC month. */
export const chargeCall = Effect.fnUntraced(function* ({ caller, flags }: Call) {
  if (caller.kind === "operator" || !flags.has("enable_scf_seat_licensing")) return
  const { orgId, orgTier } = yield* memberOf(caller)
  const { calls } = (yield* licenseOf(orgId, orgTier)).quota
  if (calls === null) return
  const now = yield* Clock.currentTimeMillis
  if ((yield* meterCalls(orgId, 1, calls, now)).granted) return
  const month = new Date(startOfMonth(now))
  return yield* new LimitReached({
    detail: `The organisation has used its ${plural(calls, "firewall call")} for this month. More seats bring more.`,
    retryAfterSeconds: Math.ceil((month.setUTCMonth(month.getUTCMonth() + 1) - now) / 1000),
  })
})

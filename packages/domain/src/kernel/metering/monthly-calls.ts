import { Clock, Effect } from "effect"
import { Meters } from "./meters.ts"
import { startOfMonth } from "./usage.ts"

export const meterCalls = (orgId: string, amount: number, cap: number, now: number) =>
  Meters.use((meters) =>
    meters.charge({ subject: orgId, meter: "firewall_calls", window: startOfMonth(now), amount, cap }),
  )

/**
 * Gives the organisation's calls this month, and brings the meter up to date. Tiers without a cap skip the meter, which
 * would cost each call a commit, and raise only the usage counters. Copying those into the meter lets a later tier with
 * a cap start from the true count.
 */
export const settleCalls = Effect.fnUntraced(function* (orgId: string) {
  const now = yield* Clock.currentTimeMillis
  const meters = yield* Meters
  const counted = (yield* meters.usage({ orgId }, startOfMonth(now))).firewall_calls ?? 0
  const { used } = yield* meterCalls(orgId, 0, counted, now)
  // The charge is capped at `counted`, so two concurrent calls cannot both add the difference.
  if (counted > used) yield* meterCalls(orgId, counted - used, counted, now)
  return Math.max(counted, used)
})

import { Clock, Effect } from "effect"
import { Meters } from "./meters.ts"
import { startOfMonth } from "./usage.ts"

export const meterCalls = (orgId: string, amount: number, cap: number, now: number) =>
  Meters.use((meters) =>
    meters.charge({ subject: orgId, meter: "firewall_calls", window: startOfMonth(now), amount, cap }),
  )

/**
 * Gives the month's calls. A tier without a cap skips the meter, which would cost each call a commit, and has only the
 * usage counters. So the meter catches up with those here, for a tier with a cap to go on from.
 */
export const settleCalls = Effect.fnUntraced(function* (orgId: string) {
  const now = yield* Clock.currentTimeMillis
  const meters = yield* Meters
  const counted = (yield* meters.usage({ orgId }, startOfMonth(now))).firewall_calls ?? 0
  const { used } = yield* meterCalls(orgId, 0, counted, now)
  // With the count as its cap, two that catch up at once cannot add it twice.
  if (counted > used) yield* meterCalls(orgId, counted - used, counted, now)
  return Math.max(counted, used)
})

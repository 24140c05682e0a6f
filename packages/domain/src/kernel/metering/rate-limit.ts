import { Effect } from "effect"
import type { Caller } from "../access/caller.ts"
import { keyScopes } from "../access/key-scopes.ts"
import type { Unavailable } from "../errors.ts"
import { InternalSettings } from "../internal/settings.ts"
import { limitsOf, scaled } from "./limits.ts"
import { type Charge, chargeWindow, type Meters, type WindowReading } from "./meters.ts"

export interface RateState extends WindowReading {
  readonly limit: number
}

const chargeOne = Effect.fnUntraced(function* (
  per: "minute" | "hour",
  charge: Omit<Charge, "window" | "cap">,
  rate: number,
) {
  const limit = yield* scaled(rate)
  return { ...(yield* chargeWindow(per, { ...charge, cap: limit })), limit }
})

/**
 * Reports the window that refuses, or else the one with less left. A call refused by the minute limit is not charged to
 * the hour.
 */
export const chargeMinuteAndHour = Effect.fnUntraced(function* (
  charge: Omit<Charge, "window" | "cap">,
  { perMinute, perHour }: { readonly perMinute: number; readonly perHour: number },
): Effect.fn.Return<RateState, Unavailable, Meters> {
  const minute = yield* chargeOne("minute", { ...charge, meter: `${charge.meter} per minute` }, perMinute)
  if (!minute.granted) return minute
  const hour = yield* chargeOne("hour", charge, perHour)
  return !hour.granted || hour.limit - hour.used < minute.limit - minute.used ? hour : minute
})

/** Counts calls against a key's rate. Other callers have none. */
export const chargeRate = Effect.fnUntraced(function* (
  caller: Caller,
  amount: number,
): Effect.fn.Return<RateState | undefined, Unavailable, Meters> {
  const { key, member, internalKey, plane } = caller
  const subject = (internalKey ?? key)?.id
  if (plane === "internal" && subject !== undefined) {
    return yield* chargeMinuteAndHour({ subject, meter: "internal rate", amount }, yield* InternalSettings)
  }
  if (key === undefined || member === undefined) return undefined
  const { category } = keyScopes[key.scope]
  // An MCP key's fields follow the key's tier, but its rate follows the owner's.
  const limits = yield* limitsOf(category === "mcp" ? { ...caller, audience: member.tier } : caller)
  const perHour = limits[`${category === "bundle" ? "fetch" : category}PerHour`]
  return yield* chargeOne("hour", { subject: key.id, meter: "rate", amount }, perHour)
})

/** Charges in advance, in blocks: an install makes thousands of requests, which cannot each wait for a commit. */
export const chargeProxyRate: typeof chargeRate = Effect.fnUntraced(function* (caller, amount) {
  if (caller.key === undefined) return undefined
  const limit = yield* scaled((yield* limitsOf(caller)).proxyPerHour)
  const ahead = Math.min(250, Math.floor(limit / 1000))
  return {
    ...(yield* chargeWindow("hour", { subject: caller.key.id, meter: "proxy", amount, cap: limit, ahead })),
    limit,
  }
})

import { Effect } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import { acceptsKind } from "../../kernel/access/policy.ts"
import { Forbidden, Unauthenticated, type Unavailable } from "../../kernel/errors.ts"
import { CurrentLimits } from "../../kernel/metering/limits.ts"
import type { Meters } from "../../kernel/metering/meters.ts"
import { chargeMinuteAndHour, chargeRate, type RateState } from "../../kernel/metering/rate-limit.ts"

/** The keys that may speak to the tool interface at all. Each tool's own policy comes after this. */
export const toolKeyKinds = ["mcp", "fetch", "bundle", "internal"] as const

/** Who may call a tool. A session does so on a path of its own, for `glacis mcp` after `glacis login`. */
export const toolCallerKinds = [...toolKeyKinds, "session"] as const

export const keyRequired = (): Unauthenticated => new Unauthenticated({ detail: "API key required" })

export const toolCallerRefusal = ({ kind }: Caller): Unauthenticated | Forbidden | undefined => {
  if (acceptsKind({ accepts: toolKeyKinds }, kind)) return undefined
  return kind === "anonymous" || kind === "session" ? keyRequired() : new Forbidden({ detail: "scope not permitted" })
}

/**
 * Tool calls have their own limits per minute and per hour, apart from the key's REST rate. They follow the tier of the
 * key's owner. All of a user's sessions share one allowance.
 */
export const chargeToolRate = Effect.fnUntraced(function* (
  caller: Caller,
  amount: number,
): Effect.fn.Return<RateState | undefined, Unavailable, Meters> {
  const { key, member } = caller
  if (member === undefined) return yield* chargeRate(caller, amount)
  const subject = key?.id ?? member.userId
  const currentLimits = yield* CurrentLimits
  const { mcpPerMinute: perMinute, mcpPerHour: perHour } = currentLimits.tiers[member.tier]
  return yield* chargeMinuteAndHour({ subject, meter: "tool rate", amount }, { perMinute, perHour })
})

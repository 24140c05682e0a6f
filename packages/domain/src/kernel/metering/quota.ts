import { Effect } from "effect"
import { type Caller, networkOf } from "../access/caller.ts"
import type { FlagName, Flags } from "../access/flags.ts"
import { LimitReached, type Unavailable } from "../errors.ts"
import { limitsOf, scaled } from "./limits.ts"
import { chargeWindow, type Meters } from "./meters.ts"

/** A daily allowance, of a user or else of an address. */
export interface Quota {
  readonly meter: "search"
  /** The call is free while this is off. */
  readonly flag?: FlagName
}

export const quotaApplies = (quota: Quota | undefined, flags: Flags): quota is Quota =>
  quota !== undefined && (quota.flag === undefined || flags.has(quota.flag))

export const chargeQuota = Effect.fnUntraced(function* (
  caller: Caller,
  { meter }: Quota,
): Effect.fn.Return<void, LimitReached | Unavailable, Meters> {
  const { searchesPerDay } = yield* limitsOf(caller)
  if (caller.kind === "operator" || searchesPerDay === null) return
  const subject = caller.member?.userId ?? networkOf(caller.address)
  const cap = yield* scaled(searchesPerDay)
  const { granted, retryAfterSeconds } = yield* chargeWindow("day", { subject, meter, amount: 1, cap })
  if (!granted) return yield* new LimitReached({ detail: "Usage limit exceeded", retryAfterSeconds })
})

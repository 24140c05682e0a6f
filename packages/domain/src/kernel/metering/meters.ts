import { Clock, Context, Effect } from "effect"
import type { Member } from "../access/caller.ts"
import type { Unavailable } from "../errors.ts"
import type { Usage, UsageName, UsageOwner } from "./usage.ts"

export interface Charge {
  /** Who is counted: a key, a user, an organisation or an address. */
  readonly subject: string
  readonly meter: string
  /** The start of the counting window, in epoch milliseconds. */
  readonly window: number
  /** Zero reads the count without changing it, and a negative amount gives an earlier charge back. */
  readonly amount: number
  readonly cap: number | null
  /**
   * Reserves this much more for later charges, to save round trips. Reserved credit counts toward the cap even if
   * unused.
   */
  readonly ahead?: number
}

export interface MeterReading {
  /** A charge that would pass the cap is refused whole, and counts for nothing. */
  readonly granted: boolean
  readonly used: number
}

/** Counts calls, for rate limits, quotas and usage reports. */
export class Meters extends Context.Service<
  Meters,
  {
    /** Exact across replicas. */
    charge(charge: Charge): Effect.Effect<MeterReading, Unavailable>
    /** Adds one to each counter without waiting for the database. Other replicas see it within two seconds. */
    count(member: Pick<Member, "orgId" | "userId">, names: ReadonlyArray<UsageName>): Effect.Effect<void>
    /** The sums from the UTC day of `since` on. Not for use inside a transaction. */
    usage(owner: UsageOwner, since: number): Effect.Effect<Usage, Unavailable>
  }
>()("glacis/kernel/Meters") {}

const windowMillis = { minute: 60_000, hour: 3_600_000, day: 86_400_000 }

export interface WindowReading extends MeterReading {
  /** In epoch seconds. */
  readonly resetsAt: number
  readonly retryAfterSeconds: number
}

/** Charges the present UTC minute, hour or day. */
export const chargeWindow = Effect.fnUntraced(function* (
  per: keyof typeof windowMillis,
  charge: Omit<Charge, "window">,
): Effect.fn.Return<WindowReading, Unavailable, Meters> {
  const now = yield* Clock.currentTimeMillis
  const meters = yield* Meters
  const window = now - (now % windowMillis[per])
  const end = window + windowMillis[per]
  const reading = yield* meters.charge({ ...charge, window })
  return { ...reading, resetsAt: end / 1000, retryAfterSeconds: Math.ceil((end - now) / 1000) }
})

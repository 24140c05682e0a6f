import { Effect } from "effect"
import type { BundleTier } from "../../kernel/access/bundle.ts"
import { type Caller, meteredAs } from "../../kernel/access/caller.ts"
import type { Call } from "../../kernel/access/use-case.ts"
import { LimitReached, Unavailable } from "../../kernel/errors.ts"
import { CurrentLimits } from "../../kernel/metering/limits.ts"
import { chargeWindow, Meters } from "../../kernel/metering/meters.ts"
import { reaches } from "../../kernel/shaping/tier.ts"

export interface BundleLicence {
  readonly tier: BundleTier
  /** Who holds it. */
  readonly source: string
}

/** An internal key and the operator run the instance, and so need no grant. */
export const bundleLicenceOf = ({ caller, flags }: Call): BundleLicence | undefined => {
  if (!flags.has("enable_global_intel_license")) return undefined
  if (caller.kind !== "internal" && caller.kind !== "operator") return caller.bundle
  return { tier: reaches(caller.audience, "enterprise") ? "enterprise" : "pro", source: caller.kind }
}

/** Charges one expanded call to the user's daily quota, which all their keys and sessions share. */
export const chargeExpansion = Effect.fnUntraced(function* (caller: Caller, { tier }: BundleLicence) {
  const owner = meteredAs(caller)
  if (owner === undefined) return
  const currentLimits = yield* CurrentLimits
  const cap = caller.kind === "internal" ? null : currentLimits.tiers[tier].expandedPerDay
  const subject = caller.internalKey?.id ?? owner.userId
  const reading = yield* chargeWindow("day", { subject, meter: "intel_expanded", amount: 1, cap }).pipe(
    // A database outage is temporary, so the call is let through. A rejected statement is not, or every call would be
    // free.
    Effect.catch((outage) => Effect.as(Effect.logWarning("An expanded call went unmetered", outage), undefined)),
    Effect.catchDefect((cause) => new Unavailable({ detail: "Usage metering is not migrated", cause })),
  )
  if (reading?.granted === false) {
    return yield* new LimitReached({ detail: "Usage limit exceeded", retryAfterSeconds: reading.retryAfterSeconds })
  }
  const meters = yield* Meters
  yield* meters.count(owner, ["intel_expanded_lookups"])
})

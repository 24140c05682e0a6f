import { Forbidden, type NotFound, noSuchFeature, type Unauthenticated, Unavailable } from "../errors.ts"
import type { Quota } from "../metering/quota.ts"
import type { UsageName } from "../metering/usage.ts"
import { lowerTier, reaches, type Tier } from "../shaping/tier.ts"
import { type Caller, type CallerKind, holdsRole, type Role, signInRequired } from "./caller.ts"
import type { FlagName, Flags } from "./flags.ts"

/** Who may call a use case. The gate enforces it for every transport. */
export interface Policy {
  /** Callers pass the internal plane's access check instead of the public one. */
  readonly plane?: "internal"
  /** All must be on. */
  readonly flags?: ReadonlyArray<FlagName>
  /** The error message while a flag is off. Without it, the use case answers as if it did not exist. */
  readonly whenOff?: string
  /**
   * The operator is always accepted. With "anyone" the credential is not even read, so a bad one cannot fail a sign-in.
   */
  readonly accepts: "anyone" | ReadonlyArray<Exclude<CallerKind, "operator">>
  /** Anonymous callers are refused while this is on. */
  readonly signInWhile?: FlagName
  readonly minTier?: Tier
  /** The lowest tier that both the user and the organisation must have, whatever the scope of their key. */
  readonly minSubscription?: Tier
  readonly minRole?: Role
  /** Counts against this hourly rate instead of the key's own. */
  readonly rate?: "proxy"
  /** Charged once the input has been accepted. */
  readonly quota?: Quota
  /** Counted for each call that succeeds. */
  readonly usage?: ReadonlyArray<UsageName>
}

export const acceptsKind = ({ accepts }: Pick<Policy, "accepts">, kind: string): boolean =>
  accepts === "anyone" || accepts.some((accepted) => accepted === kind)

export const flagRefusal = (policy: Policy, flags: Flags): NotFound | Unavailable | undefined => {
  if (policy.flags?.every((flag) => flags.has(flag)) ?? true) return undefined
  return policy.whenOff === undefined ? noSuchFeature() : new Unavailable({ detail: policy.whenOff })
}

const subscribes = ({ member, audience }: Caller, minimum: Tier): boolean =>
  audience === "internal" || (member !== undefined && reaches(lowerTier(member.tier, member.orgTier), minimum))

const shortfall = ({ accepts, minTier, minSubscription, minRole }: Policy, caller: Caller): string | undefined => {
  if (accepts !== "anyone" && caller.kind !== "operator" && !accepts.includes(caller.kind)) return "scope not permitted"
  if (minTier !== undefined && !reaches(caller.audience, minTier)) return `This needs the ${minTier} tier`
  if (minSubscription !== undefined && !subscribes(caller, minSubscription)) {
    return `This needs a subscription of the ${minSubscription} tier or above`
  }
  if (minRole !== undefined && !holdsRole(caller.member?.role ?? "member", minRole))
    return `This needs the ${minRole} role`
  return undefined
}

export const callerRefusal = (
  policy: Policy,
  caller: Caller,
  flags: Flags,
): Unauthenticated | Forbidden | undefined => {
  const detail = shortfall(policy, caller)
  if (caller.kind !== "anonymous") return detail === undefined ? undefined : new Forbidden({ detail })
  const mustSignIn = detail !== undefined || (policy.signInWhile !== undefined && flags.has(policy.signInWhile))
  return mustSignIn ? signInRequired() : undefined
}

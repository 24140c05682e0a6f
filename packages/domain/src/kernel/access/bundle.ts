import { Schema } from "effect"
import { reaches } from "../shaping/tier.ts"
import type { Flags } from "./flags.ts"

/** The tier of a Global Intel licence, which is independent of the platform tier. */
export const BundleTier = Schema.Literals(["pro", "enterprise"])
export type BundleTier = typeof BundleTier.Type

export const BundleSource = Schema.Literals(["user", "team", "org"])

export interface BundleGrant {
  readonly source: typeof BundleSource.Type
  readonly tier: BundleTier
  /** When the grant lapses. Only a grant to a single user can have an end. */
  readonly expiresAt: number | null
}

export const liveGrants = (grants: ReadonlyArray<BundleGrant>, flags: Flags, now: number): ReadonlyArray<BundleGrant> =>
  grants.filter(
    ({ source, expiresAt }) =>
      (expiresAt === null || expiresAt > now) && (source !== "org" || flags.has("enable_mpi_tier_separation")),
  )

/** The highest live grant; of equals, the first. There is none while the licence flag is off. */
export const bestGrant = (grants: ReadonlyArray<BundleGrant>, flags: Flags, now: number): BundleGrant | undefined => {
  if (!flags.has("enable_global_intel_license")) return undefined
  const live = liveGrants(grants, flags, now)
  return live.find(({ tier }) => tier === "enterprise") ?? live[0]
}

/** A key keeps the tier at which it was minted, capped by its owner's present licence. */
export const stampedGrant = (stamp: BundleTier, owners: BundleGrant | undefined): BundleGrant | undefined =>
  owners === undefined ? undefined : { ...owners, tier: stamp === "pro" ? stamp : owners.tier }

/** Whether a holder may grant `wanted` to someone else: its tier must be no higher, and it must expire no later. */
export const covers = (held: BundleGrant, wanted: Pick<BundleGrant, "tier" | "expiresAt">): boolean =>
  reaches(held.tier, wanted.tier) &&
  (held.expiresAt ?? Number.POSITIVE_INFINITY) >= (wanted.expiresAt ?? Number.POSITIVE_INFINITY)

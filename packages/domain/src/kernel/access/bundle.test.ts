import fc from "fast-check"
import { expect, it } from "vitest"
import { bestGrant, stampedGrant } from "./bundle.ts"

const now = 1000
const allOn = new Set(["enable_global_intel_license", "enable_mpi_tier_separation"])
const tier = fc.constantFrom("pro", "enterprise")
const grants = fc.array(
  fc.record({
    source: fc.constantFrom("user", "team", "org"),
    tier,
    expiresAt: fc.constantFrom(null, 999, 1000, 1001),
  }),
)
const rank = (grant) => [undefined, "pro", "enterprise"].indexOf(grant?.tier)

it("resolves to the highest grant that has not lapsed", () =>
  fc.assert(
    fc.property(grants, (all) => {
      const live = all.filter(({ expiresAt }) => expiresAt === null || expiresAt === 1001)
      expect(rank(bestGrant(all, allOn, now))).toBe(Math.max(0, ...live.map(rank)))
    }),
  ))

it("gives a key the lower of its stamp and its owner's licence", () =>
  fc.assert(
    fc.property(tier, grants, (stamp, all) => {
      const owners = bestGrant(all, allOn, now)
      expect(rank(stampedGrant(stamp, owners))).toBe(Math.min(rank({ tier: stamp }), rank(owners)))
    }),
  ))

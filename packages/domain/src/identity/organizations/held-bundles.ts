import { Clock, Effect } from "effect"
import { type BundleGrant, covers, liveGrants } from "../../kernel/access/bundle.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { forbidIf, isGlobalAdmin } from "../../kernel/access/role-authority.ts"
import type { Call } from "../../kernel/access/use-case.ts"
import type { UserView } from "../accounts/user-store.ts"
import { TeamStore } from "./team-store.ts"

/** A manager cannot grant a licence that they do not hold. */
export const requireHeld = Effect.fnUntraced(function* (
  { caller, flags }: Call,
  wanted: Omit<BundleGrant, "source">,
  whose = "That",
) {
  const admin = yield* memberOf(caller)
  const held = liveGrants(admin.bundles ?? [], flags, yield* Clock.currentTimeMillis)
  const allowed = isGlobalAdmin(admin) || held.some((grant) => covers(grant, wanted))
  yield* forbidIf(!allowed && `${whose} bundle is above your own, or would outlast it`)
})

/** Adding someone to a team gives them the team's licence, so the manager must hold that too. */
export const requireHeldOfTeams = Effect.fnUntraced(function* (call: Call, memberships: UserView["teams"]) {
  const teamStore = yield* TeamStore
  for (const { team_id } of memberships) {
    const tier = (yield* teamStore.find(team_id))?.global_intel_tier
    if (tier) yield* requireHeld(call, { tier, expiresAt: null }, "The team's")
  }
})

/** A manager who gets an account's password or key also gets its licences, and so must hold those already. */
export const requireHeldOfAccount = Effect.fnUntraced(function* (call: Call, user: UserView) {
  const { global_intel_tier: tier, global_intel_expires_at: expiry } = user
  const expiresAt = expiry === null ? null : Date.parse(expiry)
  const isLive = expiresAt === null || expiresAt > (yield* Clock.currentTimeMillis)
  if (tier !== null && isLive) yield* requireHeld(call, { tier, expiresAt }, "The account's")
  yield* requireHeldOfTeams(call, user.teams)
})

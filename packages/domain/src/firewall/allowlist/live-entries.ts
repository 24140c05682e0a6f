import { Clock, Effect } from "effect"
import type { Cascade } from "../../policy/cascade.ts"
import { AllowlistStore } from "./allowlist-store.ts"
import { isLive, type ScopeKey } from "./entry.ts"

export const scopesOf = ({ userId, deviceId, teamIds }: Cascade): ReadonlyArray<ScopeKey> => [
  ...(deviceId === undefined ? [] : [{ scope: "endpoint" as const, scope_ref: deviceId }]),
  ...(userId === undefined ? [] : [{ scope: "user" as const, scope_ref: userId }]),
  ...teamIds.map((teamId) => ({ scope: "team" as const, scope_ref: teamId })),
  { scope: "org", scope_ref: null },
]

/** The unexpired entries of these scopes, oldest first. */
export const liveEntries = Effect.fnUntraced(function* (orgId: string, scopes: ReadonlyArray<ScopeKey>) {
  const now = yield* Clock.currentTimeMillis
  const allowlistStore = yield* AllowlistStore
  return (yield* allowlistStore.all(orgId)).filter(
    (entry) =>
      isLive(entry, now) &&
      scopes.some(({ scope, scope_ref }) => scope === entry.scope && scope_ref === entry.scope_ref),
  )
})

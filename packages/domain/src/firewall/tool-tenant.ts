import { Effect } from "effect"
import { AccountStore } from "../identity/accounts/account-store.ts"
import { type Caller, operatorOf } from "../kernel/access/caller.ts"
import { Forbidden } from "../kernel/errors.ts"

/**
 * An internal key has no user, so it evaluates as its organisation's operator, to whom only organisation-wide entries
 * apply.
 */
export const inTenant = Effect.fnUntraced(function* (caller: Caller) {
  if (caller.internalKey === undefined) return caller
  const accountStore = yield* AccountStore
  const { orgId } = caller.internalKey
  const organization = orgId === null ? undefined : yield* accountStore.findOrganization(orgId)
  if (organization !== undefined) return operatorOf(organization, caller.audience)
  return yield* new Forbidden({ detail: "This key belongs to no organisation, so no firewall rules apply to it" })
})

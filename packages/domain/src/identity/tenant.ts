import { Effect, Schema } from "effect"
import { type Caller, memberOf } from "../kernel/access/caller.ts"
import { administers } from "../kernel/access/role-authority.ts"
import { Forbidden, NotFound } from "../kernel/errors.ts"
import { Uuid } from "../kernel/text.ts"
import { AccountStore } from "./accounts/account-store.ts"

export const tenantField = {
  org_id: Schema.optionalKey(Uuid.annotate({ description: "For platform admins: the organisation to act in" })),
}

/** The caller as a member of the tenant that the call is about: their own, unless a platform admin names another. */
export const actingIn = Effect.fnUntraced(function* (caller: Caller, named: string | undefined) {
  const member = yield* memberOf(caller)
  const orgId = named?.toLowerCase() ?? member.orgId
  if (orgId === member.orgId) return member
  if (caller.key !== undefined || !administers(member, orgId)) {
    return yield* new Forbidden({ detail: "Only a signed-in platform admin can act in another organisation" })
  }
  const accountStore = yield* AccountStore
  const organization = yield* accountStore.findOrganization(orgId)
  if (organization?.id !== orgId) return yield* new NotFound({ detail: "Organisation not found" })
  return { ...member, orgId, orgTier: organization.tier, teams: [] }
})

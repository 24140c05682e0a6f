import { Effect } from "effect"
import { Forbidden, type Unauthenticated } from "../errors.ts"
import { reaches, type Tier } from "../shaping/tier.ts"
import { type Caller, holdsRole, type Member, memberOf, type Role } from "./caller.ts"
import type { Policy } from "./policy.ts"

/** Tenant admins, within their organisation, and global admins. */
export const forManagers: Policy = { accepts: ["session"], minRole: "tenant_admin" }

export const forGlobalAdmins: Policy = { accepts: ["session"], minRole: "global_admin" }

type Admin = Pick<Member, "orgId" | "role" | "tier">

export const isGlobalAdmin = ({ role }: Pick<Member, "role">): boolean => role === "global_admin"

export const manages = (admin: Admin, orgId: string): boolean =>
  isGlobalAdmin(admin) || (holdsRole(admin.role, "tenant_admin") && admin.orgId === orgId.toLowerCase())

/** Why an admin may not make, or take control of, an account with this role and tier. */
export const grantRefusal = (
  admin: Admin,
  wanted: { readonly role: Role; readonly tier: Tier },
): string | undefined => {
  if (!holdsRole(admin.role, wanted.role)) return `The ${wanted.role} role is above your own`
  if (!isGlobalAdmin(admin) && !reaches(admin.tier, wanted.tier)) return `The ${wanted.tier} tier is above your own`
  return undefined
}

export const forbidIf = (detail: string | undefined | false): Effect.Effect<void, Forbidden> =>
  detail ? Effect.fail(new Forbidden({ detail })) : Effect.void

/** Refuses before anything is looked up, so that the answer does not tell which organisations exist. */
export const requireManagerOf = (caller: Caller, orgId: string): Effect.Effect<Member, Forbidden | Unauthenticated> =>
  Effect.tap(memberOf(caller), (admin) => forbidIf(!manages(admin, orgId) && "You do not manage that organisation"))

/** The organisation that a list is narrowed to. Only a global admin's can span all. */
export const visibleOrganization = Effect.fnUntraced(function* (caller: Caller, asked: string | undefined) {
  const admin = yield* asked === undefined ? memberOf(caller) : requireManagerOf(caller, asked)
  return isGlobalAdmin(admin) ? asked : admin.orgId
})

/** A platform admin is a tenant admin of every tenant. */
export const administers = (member: Member, orgId: string): boolean =>
  holdsRole(member.role, member.orgId === orgId ? "tenant_admin" : "platform_admin")

export const teamsLedBy = ({ teams }: Member): ReadonlyArray<string> =>
  teams.filter(({ role }) => role === "team_admin").map(({ teamId }) => teamId)

import { Effect, Schema } from "effect"
import { Unauthenticated } from "../errors.ts"

import type { InternalKey } from "../internal/internal-key.ts"
import type { Audience, Tier } from "../shaping/tier.ts"
import type { BundleGrant } from "./bundle.ts"
import type { KeyCategory, KeyScope } from "./key-scopes.ts"

/** Lowest first. */
export const Role = Schema.Literals(["member", "tenant_admin", "platform_admin", "global_admin"])
export type Role = typeof Role.Type

export const holdsRole = (role: Role, minimum: Role): boolean =>
  Role.literals.indexOf(role) >= Role.literals.indexOf(minimum)

export const TeamRole = Schema.Literals(["member", "team_admin"])

export interface TeamMembership {
  readonly teamId: string
  readonly role: typeof TeamRole.Type
}

/** An enabled user of an organisation. */
export interface Member {
  readonly userId: string
  readonly orgId: string
  readonly role: Role
  readonly tier: Tier
  readonly orgTier: Tier
  readonly teams: ReadonlyArray<TeamMembership>
  readonly serviceAccount?: boolean
  /** The member's Global Intel grants, lapsed ones included. The user's own grant comes first. */
  readonly bundles?: ReadonlyArray<BundleGrant>
}

/** An operator runs a command on the database itself, and so needs no credential. */
export type CallerKind = "anonymous" | "session" | "operator" | "agent" | "internal" | KeyCategory

/** Who makes a call, once the transport has checked the credential. */
export interface Caller {
  readonly kind: CallerKind
  /** Shapes the replies. */
  readonly audience: Audience
  readonly address: string
  readonly member?: Member
  readonly sessionId?: string
  /** The Global Intel licence that this call may use. Only a session or a bundle key has one. */
  readonly bundle?: BundleGrant | undefined
  readonly key?: { readonly id: string; readonly scope: KeyScope }
  /** The device that an agent key is bound to. */
  readonly device?: DeviceRef
  /** Set for an internal key, and for a bundle key that calls the internal plane. Both have the plane's rate. */
  readonly plane?: "internal"
  readonly internalKey?: InternalKey
  /** Set when the caller presented a session token of the internal key, and not the key itself. */
  readonly byToken?: true
}

/** The tenant whose private data the caller may see. An internal key need not have one. */
export const organizationIdOf = ({ member, internalKey }: Caller): string | undefined =>
  member?.orgId ?? internalKey?.orgId ?? undefined

/**
 * The /64 network of an IPv6 address, which usually belongs to one subscriber. Expects all eight groups written out.
 */
export const networkOf = (address: string): string => address.split(":", 4).join(":")

/** Stands for the operator wherever a row names a user. */
export const operatorId = "00000000-0000-0000-0000-000000000000"

/** A caller with every right and no credential, whose replies are shaped for `audience`. */
export const operatorOf = (organization: { readonly id: string; readonly tier: Tier }, audience: Audience): Caller => ({
  kind: "operator",
  audience,
  address: "local",
  member: {
    userId: operatorId,
    orgId: organization.id,
    role: "global_admin",
    tier: "enterprise",
    orgTier: organization.tier,
    teams: [],
  },
})

/**
 * Whose usage counters a call raises. An internal key counts against the admin who generated it, or else against
 * itself.
 */
export const meteredAs = ({ kind, member, internalKey: key }: Caller): Pick<Member, "orgId" | "userId"> | undefined => {
  if (key !== undefined) return { orgId: key.orgId ?? operatorId, userId: key.adminId ?? key.id }
  return kind === "operator" ? undefined : member
}

export const signInRequired = (): Unauthenticated => new Unauthenticated({ detail: "Invalid or expired API key" })

export const memberOf = (caller: Caller): Effect.Effect<Member, Unauthenticated> =>
  caller.member === undefined ? Effect.fail(signInRequired()) : Effect.succeed(caller.member)

/** The parts of a device that its allowlist cascade needs. */
export interface DeviceRef {
  readonly id: string
  readonly teamId: string | null
}

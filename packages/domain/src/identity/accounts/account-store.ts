import { Context, type Effect } from "effect"
import type { Member, Role } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Tier } from "../../kernel/shaping/tier.ts"

export interface Organization {
  readonly id: string
  readonly name: string
  readonly tier: Tier
}

export interface NewUser {
  readonly orgId: string
  readonly email: string
  readonly passwordHash: string
  readonly role: Role
}

export interface Login {
  readonly userId: string
  readonly passwordHash: string | null
}

export class AccountStore extends Context.Service<
  AccountStore,
  {
    /** By id or name; without either, the default organisation. */
    findOrganization(idOrName?: string): Effect.Effect<Organization | undefined, Unavailable>
    /** The ids of the organisations of this name. Earlier releases let several share one. */
    organizationsNamed(name: string): Effect.Effect<ReadonlyArray<string>, Unavailable>
    readonly hasGlobalAdmin: Effect.Effect<boolean, Unavailable>
    /** Gives false when there is a global admin already, as after another replica's first start. */
    createFirstAdmin(user: NewUser): Effect.Effect<boolean, Unavailable>
    /** Finds enabled users only. */
    findLogin(email: string): Effect.Effect<Login | undefined, Unavailable>
    findMember(userId: string): Effect.Effect<Member | undefined, Unavailable>
    /** Gives the session's id, or none if the password has changed or the user was disabled since `login` was read. */
    openSession(login: Login, expiresAt: number): Effect.Effect<string | undefined, Unavailable>
    /** Never cached, so that an ended session is ended on every replica at once. */
    findSession(id: string): Effect.Effect<Member | undefined, Unavailable>
    closeSession(id: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/identity/AccountStore") {}

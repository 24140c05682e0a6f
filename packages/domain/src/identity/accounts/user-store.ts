import { Context, type Effect, Schema } from "effect"
import { BundleTier } from "../../kernel/access/bundle.ts"
import { Role, TeamRole } from "../../kernel/access/caller.ts"
import type { Conflict, Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const UserView = OpenStruct({
  id: Schema.String,
  email: Schema.String,
  org_id: Schema.String,
  role: Role,
  /** The user's own, or else the organisation's. */
  tier: Tier,
  teams: Schema.Array(OpenStruct({ team_id: Schema.String, role: TeamRole })),
  service_account: Schema.Boolean,
  disabled: Schema.Boolean,
  global_intel_tier: Schema.NullOr(BundleTier),
  global_intel_expires_at: Schema.NullOr(Instant),
  created_at: Instant,
})
export type UserView = typeof UserView.Type

export interface UserFields extends Pick<UserView, "email" | "org_id" | "role" | "teams"> {
  /** Null means that the user has the organisation's tier. */
  readonly tier: Tier | null
  /** Null makes a service account. */
  readonly password_hash: string | null
}

export type UserChange = Partial<
  UserFields &
    Pick<UserView, "disabled" | "global_intel_tier" | "global_intel_expires_at"> & { readonly key_issued: boolean }
>

export interface UserFilter {
  readonly orgId: string | undefined
  readonly email?: string | undefined
  readonly serviceAccount?: boolean
}

/** An e-mail address that another user has is a conflict. */
export class UserStore extends Context.Service<
  UserStore,
  {
    /** Gives the user's id. */
    create(user: UserFields): Effect.Effect<string, Conflict | Unavailable>
    find(id: string): Effect.Effect<UserView | undefined, Unavailable>
    list(filter: UserFilter, page: PageRequest): Effect.Effect<Page<UserView>, Unavailable>
    /** Disabling a user ends their keys and sessions. A new password ends every session except `keptSession`. */
    update(id: string, change: UserChange, keptSession?: string): Effect.Effect<void, Conflict | Unavailable>
    remove(id: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/identity/UserStore") {}

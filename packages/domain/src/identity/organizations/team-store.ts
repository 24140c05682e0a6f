import { Context, type Effect, Schema } from "effect"
import { BundleTier } from "../../kernel/access/bundle.ts"
import type { Conflict, Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const TeamView = OpenStruct({
  id: Schema.String,
  org_id: Schema.String,
  name: Schema.String,
  member_count: Schema.Int,
  global_intel_tier: Schema.NullOr(BundleTier),
  created_at: Instant,
})
export type TeamView = typeof TeamView.Type

export type TeamChange = Partial<Pick<TeamView, "name" | "global_intel_tier">>

/** A name that another team of the organisation has is a conflict. */
export class TeamStore extends Context.Service<
  TeamStore,
  {
    /** Gives its id. */
    create(orgId: string, name: string): Effect.Effect<string, Conflict | Unavailable>
    find(id: string): Effect.Effect<TeamView | undefined, Unavailable>
    list(orgId: string, page: PageRequest): Effect.Effect<Page<TeamView>, Unavailable>
    update(id: string, change: TeamChange): Effect.Effect<void, Conflict | Unavailable>
    remove(id: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/identity/TeamStore") {}

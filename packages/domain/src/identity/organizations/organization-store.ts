import { Context, type Effect, Schema } from "effect"
import { BundleTier } from "../../kernel/access/bundle.ts"
import type { Conflict, Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const OrganizationView = OpenStruct({
  id: Schema.String,
  name: Schema.String,
  tier: Tier,
  is_default: Schema.Boolean,
  user_count: Schema.Int,
  global_intel_tier: Schema.NullOr(BundleTier),
  global_intel_seats: Schema.NullOr(Schema.Int),
  created_at: Instant,
})
export type OrganizationView = typeof OrganizationView.Type

export type OrganizationChange = Partial<
  Pick<OrganizationView, "name" | "tier" | "global_intel_tier" | "global_intel_seats">
>

export class OrganizationStore extends Context.Service<
  OrganizationStore,
  {
    /** Creates an organisation with the starter rules, and gives its id. The name must be unique. */
    create(name: string, tier: Tier): Effect.Effect<string, Conflict | Unavailable>
    find(id: string): Effect.Effect<OrganizationView | undefined, Unavailable>
    list(onlyId: string | undefined, page: PageRequest): Effect.Effect<Page<OrganizationView>, Unavailable>
    update(id: string, change: OrganizationChange): Effect.Effect<void, Conflict | Unavailable>
    /** Gives false, and removes nothing, while it has users. Its internal keys are revoked. */
    remove(id: string): Effect.Effect<boolean, Unavailable>
  }
>()("glacis/identity/OrganizationStore") {}

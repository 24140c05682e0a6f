import { Context, type Effect, Schema } from "effect"
import type { ViewScope } from "../../identity/view-scope.ts"
import type { Member } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Tier } from "../../kernel/shaping/tier.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const EnrollmentToken = OpenStruct({
  token_id: Schema.String,
  org_id: Schema.String,
  name: Schema.NullOr(Schema.String),
  /** The team that the device joins. */
  team_id: Schema.NullOr(Schema.String),
  status: Schema.Literals(["issued", "redeemed", "expired"]),
  issued_by: Schema.String,
  created_at: Instant,
  expires_at: Instant,
}).annotate({ identifier: "EnrollmentToken" })
export type EnrollmentToken = typeof EnrollmentToken.Type

/** Who lets a device into which tenant. */
export interface Sponsor {
  readonly orgId: string
  readonly orgTier: Tier
  readonly member: Member
  /** Absent when the member enrolls with a key of their own. */
  readonly token?: Pick<EnrollmentToken, "token_id" | "name" | "team_id">
}

export class EnrollmentTokenStore extends Context.Service<
  EnrollmentTokenStore,
  {
    /** Gives the token's id. */
    issue(
      token: Pick<EnrollmentToken, "org_id" | "name" | "team_id" | "issued_by" | "expires_at"> & {
        readonly digest: string
      },
    ): Effect.Effect<string, Unavailable>
    /** Finds tokens that can still be redeemed, and whose issuer is enabled. */
    findSponsor(digest: string): Effect.Effect<Sponsor | undefined, Unavailable>
    /** Gives true once for each token. It joins the caller's transaction. */
    redeem(digest: string): Effect.Effect<boolean, Unavailable>
    list(viewScope: ViewScope, page: PageRequest): Effect.Effect<Page<EnrollmentToken>, Unavailable>
    find(viewScope: ViewScope, tokenId: string): Effect.Effect<EnrollmentToken | undefined, Unavailable>
    /** Makes the token expire now. */
    withdraw(tokenId: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/firewall/EnrollmentTokenStore") {}

import { Context, type Effect, Schema } from "effect"
import type { Role } from "../../kernel/access/caller.ts"
import type { Conflict, NotFound, Unavailable } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"

/** The users of one e-mail domain who are each still alone in a personal organisation. */
export const UnlinkedOrganization = OpenStruct({
  org_key: Schema.String,
  user_count: Schema.Int,
  /** Approvals, exception requests and seat requests. */
  pending_count: Schema.Int,
  /** Users who hold a bundle. */
  license_count: Schema.Int,
  api_key_count: Schema.Int,
})
export type UnlinkedOrganization = typeof UnlinkedOrganization.Type

export interface Merger {
  readonly source: string
  readonly target: string
  /** Whether the source's organisation-wide allows come along. It runs once both are locked, and only if there are any. */
  readonly keepsAllows: (count: number) => Effect.Effect<boolean, Conflict>
}

export class TenancyStore extends Context.Service<
  TenancyStore,
  {
    /** The largest first. */
    unlinked(limit: number): Effect.Effect<ReadonlyArray<UnlinkedOrganization>, Unavailable>
    unlinkedUsers(
      orgKey: string,
    ): Effect.Effect<ReadonlyArray<{ readonly id: string; readonly role: Role }>, Unavailable>
    /** Moves all that the source holds and removes it, in one transaction. Counts the moved rows by their kind. */
    merge(merger: Merger): Effect.Effect<Readonly<Record<string, number>>, Conflict | NotFound | Unavailable>
  }
>()("glacis/surfaces/TenancyStore") {}

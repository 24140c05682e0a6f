import { Context, type Effect } from "effect"
import type { Member } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { ExceptionRequest, FoundException } from "./exception.ts"

export type ExceptionDecision = Pick<ExceptionRequest, "status" | "decided_by" | "decision_reason">

export interface NewException
  extends Omit<
    ExceptionRequest,
    keyof ExceptionDecision | "entry_id" | "id" | "user_email" | "created_at" | "decided_at"
  > {
  /** The same for every spelling of one release. */
  readonly subject: string
}

export interface ExceptionQuery
  extends PageRequest,
    Partial<Pick<ExceptionRequest, "status" | "scope" | "package_name" | "user_id">> {
  /** Keeps to this user's own requests, those made for them, and those of the teams that they lead. */
  readonly viewer?: { readonly userId: string; readonly ledTeamIds: ReadonlyArray<string> }
}

export class ExceptionStore extends Context.Service<
  ExceptionStore,
  {
    /** Gives nothing when a request for the same subject and scope is pending. */
    create(request: NewException): Effect.Effect<ExceptionRequest | undefined, Unavailable>
    /** By id, in any tenant. Text that is no id finds nothing. */
    findMany(ids: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<FoundException>, Unavailable>
    /** The tenant's enabled admins and team admins who can sign in. */
    admins(
      orgId: string,
    ): Effect.Effect<ReadonlyArray<{ readonly email: string; readonly member: Member }>, Unavailable>
    /** Newest first. */
    list(orgId: string, query: ExceptionQuery): Effect.Effect<Page<ExceptionRequest>, Unavailable>
    /**
     * Decides a pending request and runs `grant` for its entry's id, in one transaction. Gives undefined if it is not
     * pending.
     */
    decide<E, R>(
      id: string,
      resolution: ExceptionDecision,
      grant: Effect.Effect<string | null, E, R>,
    ): Effect.Effect<ExceptionRequest | undefined, E | Unavailable, R>
  }
>()("glacis/firewall/ExceptionStore") {}

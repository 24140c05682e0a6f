import { Context, type Effect } from "effect"
import type { ViewScope } from "../../identity/view-scope.ts"
import type { Member } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Approval, ApprovalStatus } from "./approval.ts"

export interface ApprovalDecision {
  readonly status: "approved" | "rejected"
  readonly decidedBy: string
  readonly reason: string | null
}

export class ApprovalStore extends Context.Service<
  ApprovalStore,
  {
    find(id: string): Effect.Effect<Approval | undefined, Unavailable>
    list(
      viewScope: ViewScope,
      status: ApprovalStatus | undefined,
      page: PageRequest,
    ): Effect.Effect<Page<Approval>, Unavailable>
    /**
     * Decides a pending approval and runs `grant`, which may give an entry's id, in one transaction. Gives undefined,
     * and runs nothing, when the approval is no longer pending.
     */
    decide<E, R>(
      id: string,
      resolution: ApprovalDecision,
      grant: Effect.Effect<string | null, E, R>,
    ): Effect.Effect<Approval | undefined, E | Unavailable, R>
    /** The enabled user who can sign in with this address. */
    findDecider(email: string): Effect.Effect<Member | undefined, Unavailable>
  }
>()("glacis/firewall/ApprovalStore") {}

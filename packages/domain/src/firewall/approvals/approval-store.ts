import { Context, type Effect } from "effect"
import type { Reach } from "../../identity/reach.ts"
import type { Member } from "../../kernel/access/caller.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Approval, ApprovalStatus } from "./approval.ts"

export type ApprovalDraft = Pick<
  Approval,
  "org_id" | "user_id" | "device_id" | "ecosystem" | "package_name" | "package_version" | "rule_id" | "reason"
>

export interface Raised<Draft> {
  readonly draft: Draft
  readonly id: string
  /** False when the same request was pending already. */
  readonly isNew: boolean
}

export interface ApprovalDecision {
  readonly status: "approved" | "rejected"
  readonly decidedBy: string
  readonly reason: string | null
}

export class ApprovalStore extends Context.Service<
  ApprovalStore,
  {
    /**
     * Keeps one pending approval for each requester and release, however many calls race. `announce` gets the new
     * ones, in their transaction. Repeating a pending one does not touch the database.
     */
    raise<Draft extends ApprovalDraft>(
      drafts: ReadonlyArray<Draft>,
      expiresAt: number,
      announce: (created: ReadonlyArray<Raised<Draft>>) => Effect.Effect<void, Unavailable>,
    ): Effect.Effect<ReadonlyArray<Raised<Draft>>, Unavailable>
    find(id: string): Effect.Effect<Approval | undefined, Unavailable>
    list(
      reach: Reach,
      status: ApprovalStatus | undefined,
      page: PageRequest,
    ): Effect.Effect<Page<Approval>, Unavailable>
    /**
     * Rules on a pending approval and runs `grant`, which may give an entry's id, in one transaction.
     * Gives undefined, and runs nothing, when the approval is no longer pending.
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

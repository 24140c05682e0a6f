import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Approval } from "./approval.ts"

/** A held release and who asked for it, before it is queued. */
export type ApprovalDraft = Pick<
  Approval,
  | "org_id"
  | "user_id"
  | "device_id"
  | "ecosystem"
  | "package_name"
  | "package_version"
  | "rule_id"
  | "reason"
  | "build_context"
>

/** A draft with the id of its pending approval. */
export interface Raised<Draft> {
  readonly draft: Draft
  readonly id: string
  /** False when the same request was pending already. */
  readonly isNew: boolean
}

/** Where held releases wait for a person. A draft that is left out of the answer stays held, and unqueued. */
export class ApprovalQueue extends Context.Service<
  ApprovalQueue,
  {
    /**
     * Keeps one pending approval for each requester and release, however many calls race. `announce` gets the new
     * ones, in their transaction.
     */
    raise<Draft extends ApprovalDraft>(
      drafts: ReadonlyArray<Draft>,
      expiresAt: number,
      announce: (created: ReadonlyArray<Raised<Draft>>) => Effect.Effect<void, Unavailable>,
    ): Effect.Effect<ReadonlyArray<Raised<Draft>>, Unavailable>
  }
>()("glacis/firewall/ApprovalQueue") {}

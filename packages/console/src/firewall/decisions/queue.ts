import type { ItemOf, ReplyOf } from "../../api/operations.ts"
import type { Release } from "../release.tsx"

export type Verb = "approve" | "reject"

/** An exception request, or a held release. */
export interface QueuedRequest
  extends Release,
    Pick<ItemOf<"listApprovals">, "outlook" | "revoked_by" | "revoked_at" | "revocation_reason"> {
  readonly id: string
  readonly status: string
  readonly user_id: string
  readonly reason: string
  readonly decided_by: string | null
  readonly decided_at: string | null
  readonly decision_reason: string | null
}

export interface Terms {
  readonly decision_reason: string
  readonly expires_days?: number | undefined
}

export type Preview = ReplyOf<"previewBulkApprovals"> & { readonly org_scope_count?: number }

export type Forecast = NonNullable<Preview["forecasts"]>[number]

export type Outcome = Omit<ReplyOf<"bulkRejectApprovals">, "rejected">

/** What exception requests and approvals do differently. */
export interface Queue {
  readonly needsReasonToReject: boolean
  readonly usualSpan: string
  readonly reject: (id: string, decision_reason: string) => Promise<unknown>
  readonly revoke: (id: string, decision_reason: string) => Promise<unknown>
  readonly preview: (ids: ReadonlyArray<string>, verb: Verb) => Promise<Preview>
  readonly decideAll: Readonly<Record<Verb, (ids: ReadonlyArray<string>, terms: Terms) => Promise<Outcome>>>
}

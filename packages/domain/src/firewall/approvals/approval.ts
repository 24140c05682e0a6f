import { Schema } from "effect"
import { holdsRole, type Member } from "../../kernel/access/caller.ts"
import { extended, open } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import { revocationFields } from "../decisions/proposal.ts"

export const ApprovalStatus = Schema.Literals(["pending", "approved", "rejected", "expired"])
export type ApprovalStatus = typeof ApprovalStatus.Type

export const Approval = Schema.Struct({
  ...open({
    id: Schema.String,
    status: ApprovalStatus,
    ecosystem: Schema.String,
    package_name: Schema.String,
    package_version: Schema.String,
    rule_id: Schema.String,
    /** Why the package was held. */
    reason: Schema.String,
    org_id: Schema.String,
    user_id: Schema.String,
    device_id: Schema.NullOr(Schema.String),
    /** The present teams of the device that asked, or else of the user. */
    team_ids: Schema.Array(Schema.String),
    created_at: Instant,
    expires_at: Instant,
    decided_by: Schema.NullOr(Schema.String),
    decided_at: Schema.NullOr(Instant),
    decision_reason: Schema.NullOr(Schema.String),
    /** The allowlist entry that approving wrote. */
    entry_id: Schema.NullOr(Schema.String),
  }),
  ...extended({
    /** Of the call that raised it. Later calls for the same release wait on this approval, and are in the audit log. */
    build_context: Schema.Record(Schema.String, Schema.String),
  }),
  ...revocationFields,
}).annotate({ identifier: "Approval" })
export type Approval = typeof Approval.Type

export const hasApprovalAccess = ({ tier, role }: Member): boolean =>
  tier === "enterprise" || holdsRole(role, "tenant_admin")

import { Schema } from "effect"
import type { Policy } from "../../kernel/access/policy.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { AllowRequest } from "../../policy/authority.ts"
import { type Cascade, Scope } from "../../policy/cascade.ts"
import { TargetKind } from "../../policy/facts/facts.ts"
import { expiryAfter } from "../allowlist/entry.ts"
import { type Proposal, revocationFields } from "../decisions/proposal.ts"

export const exceptionUsers: Policy = {
  flags: ["enable_firewall_exception_requests"],
  accepts: ["session"],
  minTier: "registered",
}

export const ExceptionStatus = Schema.Literals(["pending", "approved", "rejected"])

const TextOrNull = Schema.NullOr(Schema.String)

export const ExceptionRequest = Schema.Struct({
  ...open({
    id: Schema.String,
    tenant_id: Schema.String,
    user_id: Schema.String,
    /** Null for the operator, and for a user who was removed. */
    user_email: TextOrNull,
    package_name: Schema.String,
    package_version: TextOrNull,
    ecosystem: TextOrNull,
    target_kind: TargetKind,
    scope: Scope,
    scope_ref: TextOrNull,
    reason: Schema.String,
    audit_log_id: TextOrNull,
    requested_expiry_days: Schema.Int,
    status: ExceptionStatus,
    created_at: Instant,
    decided_by: TextOrNull,
    decided_at: Schema.NullOr(Instant),
    decision_reason: TextOrNull,
    /** The allow that the approval wrote. */
    entry_id: TextOrNull,
  }),
  ...revocationFields,
}).annotate({ identifier: "ExceptionRequest" })
export type ExceptionRequest = typeof ExceptionRequest.Type

export const exceptionNotFound = "Exception request not found"

export interface Grant {
  readonly decision_reason?: string | null
  readonly expires_days?: number | null
  readonly malicious_override_ack?: boolean | null
}

export interface FoundException {
  readonly request: ExceptionRequest
  readonly allowRequest: AllowRequest
}

/**
 * The cascade of the requester, or of whoever the request was made for. The requested team stays in it even if they
 * have left that team.
 */
const cascadeOf = ({ request: { user_id, scope, scope_ref }, allowRequest }: FoundException): Cascade => {
  const teamIds = allowRequest.requesterTeamIds
  if (scope_ref === null) return { userId: user_id, teamIds }
  if (scope === "team") return { userId: user_id, teamIds: [...teamIds, scope_ref] }
  return scope === "user" ? { userId: scope_ref, teamIds } : { deviceId: scope_ref, teamIds }
}

export const proposalOf = (found: FoundException, now: number, grant: Grant = {}): Proposal => {
  const { request, allowRequest } = found
  const origin = { kind: "exception", id: request.id } as const
  return {
    origin,
    status: request.status,
    allowRequest,
    cascade: cascadeOf(found),
    entryId: request.entry_id,
    allow: {
      package_name: request.package_name,
      version: request.package_version,
      ecosystem: request.ecosystem,
      target_kind: request.target_kind,
      scope: request.scope,
      scope_ref: request.scope_ref,
      verdict: "allow",
      overridable: true,
      expires_at: expiryAfter(grant.expires_days ?? request.requested_expiry_days, now),
      malicious_override_ack: grant.malicious_override_ack ?? false,
      reason: grant.decision_reason?.trim() || request.reason,
      origin,
    },
  }
}

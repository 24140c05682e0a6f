import { Refused } from "../../kernel/errors.ts"
import type { AllowRequest } from "../../policy/authority.ts"
import type { Cascade, Scope } from "../../policy/cascade.ts"
import { expiryAfter, namedOrAny, type ScopeKey } from "../allowlist/entry.ts"
import type { Proposal } from "../decisions/proposal.ts"
import type { Grant } from "../exceptions/exception.ts"
import type { Approval } from "./approval.ts"

type Asked = Pick<Approval, "org_id" | "user_id" | "device_id" | "team_ids">

/** A device's cascade has no user scope, so what a device asks for is granted to the device. */
export const ownScope = ({ user_id, device_id }: Asked): ScopeKey =>
  device_id === null ? { scope: "user", scope_ref: user_id } : { scope: "endpoint", scope_ref: device_id }

/** The scope must be in the requester's cascade, since an allow anywhere else would leave the package held. */
export const grantedScope = (
  asked: Asked,
  scope: Scope | undefined,
  teamId: string | undefined,
): ScopeKey | Refused => {
  const own = ownScope(asked)
  if (scope === undefined || scope === own.scope) return own
  if (scope === "org") return { scope, scope_ref: null }
  if (scope !== "team")
    return new Refused({ detail: `This approval can be granted at ${own.scope}, team or org scope` })
  const [team, another] = asked.team_ids.filter((id) => teamId === undefined || id === teamId.toLowerCase())
  if (team === undefined) return new Refused({ detail: `The requester is not in ${teamId ? "that" : "any"} team` })
  if (another !== undefined) return new Refused({ detail: "The requester is in several teams. Name one in team_id." })
  return { scope, scope_ref: team }
}

const defaultAllowDays = 90

const cascadeOf = ({ user_id, device_id, team_ids }: Asked): Cascade =>
  device_id === null ? { userId: user_id, teamIds: team_ids } : { deviceId: device_id, teamIds: team_ids }

export const proposalOf = (
  approval: Approval,
  now: number,
  grant: Grant = {},
  scope = ownScope(approval),
): Proposal => {
  const origin = { kind: "approval", id: approval.id } as const
  return {
    origin,
    status: approval.status,
    allowRequest: allowRequestOf(approval, scope),
    cascade: cascadeOf(approval),
    entryId: approval.entry_id,
    allow: {
      ...scope,
      target_kind: "package",
      ecosystem: approval.ecosystem,
      package_name: approval.package_name,
      version: namedOrAny(approval.package_version),
      verdict: "allow",
      overridable: true,
      expires_at: expiryAfter(grant.expires_days ?? defaultAllowDays, now),
      malicious_override_ack: grant.malicious_override_ack ?? false,
      reason: grant.decision_reason?.trim() || null,
      origin,
    },
  }
}

export const allowRequestOf = (asked: Asked, { scope, scope_ref }: ScopeKey): AllowRequest => ({
  orgId: asked.org_id,
  requesterId: asked.user_id,
  requesterTeamIds: asked.team_ids,
  scope,
  scopeRef: scope_ref,
})

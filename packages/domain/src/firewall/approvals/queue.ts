import { Clock, Effect, Schema } from "effect"
import { type Caller, type Member, memberOf } from "../../access/caller.ts"
import type { Policy } from "../../access/policy.ts"
import { useCase } from "../../access/use-case.ts"
import { Conflict, Forbidden, NotFound, Refused } from "../../errors.ts"
import { PageOf, pageFields } from "../../paging.ts"
import { Optional, Text, Uuid } from "../../text.ts"
import { ExpiryDays, type ScopeKey } from "../allowlist/entry.ts"
import { writeEntry } from "../allowlist/write-entries.ts"
import { decisionRefusal } from "../authority.ts"
import { Scope } from "../cascade.ts"
import { reachOf } from "../reach.ts"
import { actingIn, tenantField } from "../tenant.ts"
import { Approval, ApprovalStatus, hasApprovalAccess } from "./approval.ts"
import { ApprovalStore, type Ruling } from "./approval-store.ts"
import { grantedAllow, grantedScope, ownScope, petitionOf } from "./grant.ts"
import { settleApprovals } from "./settle.ts"

const missing = "Approval not found"

const forDeciders: Policy = { flags: ["enable_firewall_approval_workflow"], accepts: ["session"] }

const decisionFields = { id: Uuid, decision_reason: Optional(Text(2000)) }

export const requireAccess = (member: Member): Effect.Effect<void, Forbidden> =>
  hasApprovalAccess(member)
    ? Effect.void
    : Effect.fail(new Forbidden({ detail: "Approvals need the enterprise tier or an admin's role" }))

const requireAuthority = (member: Member, approval: Approval, scope: ScopeKey) =>
  decisionRefusal(member, petitionOf(approval, scope), missing) ?? Effect.void

const findToDecide = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const member = yield* memberOf(caller)
  yield* requireAccess(member)
  const approval = (yield* (yield* ApprovalStore).find(id)) ?? (yield* new NotFound({ detail: missing }))
  yield* requireAuthority(member, approval, ownScope(approval))
  if (approval.status !== "pending")
    return yield* new Conflict({ detail: `The approval is ${approval.status} already` })
  return { member, approval }
})

const rule = Effect.fnUntraced(function* <E, R>(id: string, ruling: Ruling, grant: Effect.Effect<string | null, E, R>) {
  const decided = yield* (yield* ApprovalStore).decide(id, ruling, grant)
  return decided ?? (yield* new Conflict({ detail: "The approval is no longer pending" }))
})

export const listApprovals = useCase({
  name: "listApprovals",
  summary: "List your approvals, and those of the teams or the tenant that you administer",
  policy: {
    flags: ["enable_firewall_approval_workflow", "show_firewall_approvals_page"],
    accepts: ["session", "firewall"],
  },
  input: Schema.Struct({ ...tenantField, status: Schema.optionalKey(ApprovalStatus), ...pageFields() }),
  output: PageOf(Approval),
  run: Effect.fnUntraced(function* ({ org_id, status, ...page }, { caller }) {
    const member = yield* actingIn(caller, org_id)
    yield* requireAccess(member)
    return yield* (yield* ApprovalStore).list(reachOf(member), status, page)
  }),
})

export const approveApproval = useCase({
  name: "approveApproval",
  summary: "Approve a held release, which allows that exact version",
  policy: forDeciders,
  input: Schema.Struct({
    ...decisionFields,
    scope: Schema.optionalKey(Scope),
    team_id: Schema.optionalKey(Uuid),
    expires_days: Schema.optionalKey(ExpiryDays),
    malicious_override_ack: Schema.optionalKey(Schema.Boolean),
  }),
  output: Approval,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { member, approval } = yield* findToDecide(caller, input.id)
    const scope = grantedScope(approval, input.scope, input.team_id)
    if (scope instanceof Refused) return yield* scope
    yield* requireAuthority(member, approval, scope)
    const draft = grantedAllow(approval, scope, input, yield* Clock.currentTimeMillis)
    if (draft.version === null) {
      return yield* new Refused({ detail: "An approval is for one version, and this names none" })
    }
    const allow = writeEntry({ orgId: approval.org_id, userId: member.userId }, draft)
    const approved = yield* rule(
      approval.id,
      { status: "approved", decidedBy: member.userId, reason: input.decision_reason?.trim() || null },
      Effect.map(allow, ({ entry_id }) => entry_id),
    )
    if (approved.entry_id !== null && (scope.scope === "team" || scope.scope === "org"))
      yield* settleApprovals(approval.org_id, member.userId, [approved.entry_id])
    return approved
  }),
})

export const rejectApproval = useCase({
  name: "rejectApproval",
  summary: "Reject a held release, which stays held",
  policy: forDeciders,
  input: Schema.Struct(decisionFields),
  output: Approval,
  run: Effect.fnUntraced(function* ({ id, decision_reason }, { caller }) {
    const { member } = yield* findToDecide(caller, id)
    const reason = decision_reason?.trim() || null
    return yield* rule(id, { status: "rejected", decidedBy: member.userId, reason }, Effect.succeed(null))
  }),
})

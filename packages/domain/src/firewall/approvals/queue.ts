import { Clock, Effect, Schema } from "effect"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { viewScopeOf } from "../../identity/view-scope.ts"
import { type Caller, type Member, memberOf } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, Forbidden, NotFound, Refused } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Optional, Text, Uuid } from "../../kernel/text.ts"
import { decisionRefusal } from "../../policy/authority.ts"
import { Scope } from "../../policy/cascade.ts"
import { ExpiryDays, type ScopeKey } from "../allowlist/entry.ts"
import { writeEntry } from "../allowlist/write-entries.ts"
import { refuseIfIneffective } from "../decisions/forecast.ts"
import { outlookField, withOutlookField, withOutlooks } from "../decisions/outlook.ts"
import { Revocation, revoke } from "../decisions/revoke.ts"
import { applyDecision } from "./apply-decision.ts"
import { Approval, ApprovalStatus, hasApprovalAccess } from "./approval.ts"
import { ApprovalStore } from "./approval-store.ts"
import { allowRequestOf, grantedScope, ownScope, proposalOf } from "./grant.ts"
import { settleApprovals } from "./settle.ts"

const missing = "Approval not found"

const forDeciders: Policy = { flags: ["enable_firewall_approval_workflow"], accepts: ["session"] }

const decisionFields = { id: Uuid, decision_reason: Optional(Text(2000)) }

export const requireAccess = (member: Member): Effect.Effect<void, Forbidden> =>
  hasApprovalAccess(member)
    ? Effect.void
    : Effect.fail(
        new Forbidden({
          detail:
            "The approval queue needs the enterprise tier or an admin's role. For a held release, ask for an exception.",
        }),
      )

const requireAuthority = (member: Member, approval: Approval, scope: ScopeKey) =>
  decisionRefusal(member, allowRequestOf(approval, scope), missing) ?? Effect.void

const find = Effect.fnUntraced(function* (id: string) {
  const approvalStore = yield* ApprovalStore
  return (yield* approvalStore.find(id)) ?? (yield* new NotFound({ detail: missing }))
})

const findToDecide = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const member = yield* memberOf(caller)
  yield* requireAccess(member)
  const approval = yield* find(id)
  yield* requireAuthority(member, approval, ownScope(approval))
  if (approval.status !== "pending")
    return yield* new Conflict({ detail: `The approval is ${approval.status} already` })
  return { member, approval }
})

export const listApprovals = useCase({
  name: "listApprovals",
  summary: "List your approvals, and those of the teams or the tenant that you administer",
  policy: {
    flags: ["enable_firewall_approval_workflow", "show_firewall_approvals_page"],
    accepts: ["session", "firewall"],
  },
  input: Schema.Struct({
    ...tenantField,
    status: Schema.optionalKey(ApprovalStatus),
    ...withOutlookField,
    ...pageFields(),
  }),
  output: PageOf(Schema.Struct({ ...Approval.fields, ...outlookField })),
  run: Effect.fnUntraced(function* ({ org_id, status, with_outlook, ...page }, { caller }) {
    const approvalStore = yield* ApprovalStore
    const member = yield* actingIn(caller, org_id)
    yield* requireAccess(member)
    const { items, total } = yield* approvalStore.list(viewScopeOf(member), status, page)
    const now = yield* Clock.currentTimeMillis
    const proposals = items.map((approval) => proposalOf(approval, now))
    return { items: with_outlook ? yield* withOutlooks(member, items, proposals) : items, total }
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
    const proposal = proposalOf(approval, yield* Clock.currentTimeMillis, input, scope)
    yield* refuseIfIneffective(proposal)
    const allow = writeEntry({ orgId: approval.org_id, userId: member.userId }, proposal.allow)
    const entryId = Effect.map(allow, ({ entry_id }) => entry_id)
    const approved = yield* applyDecision(caller, proposal, { verb: "approve", reason: proposal.allow.reason }, entryId)
    if (approved.entry_id !== null && (scope.scope === "team" || scope.scope === "org"))
      yield* settleApprovals(caller, approval.org_id, [approved.entry_id])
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
    const { approval } = yield* findToDecide(caller, id)
    const resolution = { verb: "reject", reason: decision_reason?.trim() || null } as const
    return yield* applyDecision(
      caller,
      proposalOf(approval, yield* Clock.currentTimeMillis),
      resolution,
      Effect.succeed(null),
    )
  }),
})

export const revokeApproval = useCase({
  name: "revokeApproval",
  summary: "Withdraw the allow that an approval wrote, on any tier",
  policy: forDeciders,
  input: Revocation,
  output: Approval,
  run: Effect.fnUntraced(function* ({ id, decision_reason }, { caller }) {
    yield* revoke(caller, proposalOf(yield* find(id), yield* Clock.currentTimeMillis), decision_reason)
    return yield* find(id)
  }),
})

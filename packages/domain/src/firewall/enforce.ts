import { Effect } from "effect"
import { memberOf } from "../kernel/access/caller.ts"
import type { Call } from "../kernel/access/use-case.ts"
import { type BuildContext, type CallContext, sendAlerts } from "../notifications/alerts.ts"
import type { PackageRequest } from "../policy/facts/facts.ts"
import { type Judged, type Judgement, judge } from "../policy/judge.ts"
import { hasApprovalAccess } from "./approvals/approval.ts"
import { raiseApprovals } from "./approvals/raise.ts"
import type { AuditEntry } from "./audit/audit-log.ts"
import { AuditSink } from "./audit/audit-sink.ts"
import { decisionDetail } from "./audit/decision-detail.ts"
import { toEvaluation } from "./evaluation.ts"

const toAuditEntry = (
  { member, context }: CallContext,
  { facts, decision }: Judged,
  notified: ReadonlyArray<string>,
): AuditEntry => ({
  orgId: member.orgId,
  userId: member.userId,
  targetKind: facts.targetKind,
  ecosystem: facts.ecosystem,
  name: facts.name,
  version: facts.version,
  action: decision.action,
  detail: {
    ...decisionDetail(facts, decision),
    ...(context && { build_context: context }),
    ...(notified.length > 0 && { notifications_sent: notified }),
  },
})

export const callContextOf = Effect.fnUntraced(function* ({ caller, flags }: Call, context?: BuildContext) {
  const { device } = caller
  const callContext: CallContext = {
    member: yield* memberOf(caller),
    device,
    flags,
    context: device === undefined ? context : { ...context, device_id: device.id },
  }
  return callContext
})

/** Raises approvals, alerts and audits, and gives the approvals' ids. Every request to install ends here. */
export const actOn = Effect.fnUntraced(function* (
  callContext: CallContext,
  judgement: Judgement,
  beforeSending?: Call["beforeSending"],
) {
  const auditSink = yield* AuditSink
  const notable = judgement.judged.filter(({ decision }) => decision.action !== "allow" || decision.lifted)

  const approvals = yield* raiseApprovals(callContext, notable)
  const told = yield* sendAlerts(callContext, notable, approvals)
  const audit = auditSink.append(notable.map((item) => toAuditEntry(callContext, item, told.get(item) ?? [])))
  // Serialise the reply before waiting for the audit commit, so that its objects are freed early.
  if (beforeSending === undefined) yield* audit
  else beforeSending(audit)

  return [...new Set([...approvals.values()].map(({ id }) => id))]
})

/** A hold caused only by missing data is left out: it needs that gap's remedy, not an approval. */
const isHeld = ({ decision }: Judged): boolean =>
  decision.action === "require_approval" && decision.onKnownFacts === undefined

const stepAfterHold = ({ member, flags }: CallContext): string =>
  `No approval was queued${hasApprovalAccess(member) ? "" : ", since the queue needs the enterprise tier"}. ` +
  (flags.has("enable_firewall_exception_requests")
    ? "Ask for an exception, with `glacis exception request` or in the console."
    : "Ask an admin to allow the release.")

/** Judges packages for a caller, and acts on the verdicts. */
export const enforce = Effect.fnUntraced(function* (
  packages: ReadonlyArray<PackageRequest>,
  call: Call,
  context?: BuildContext,
) {
  const callContext = yield* callContextOf(call, context)
  const judgement = yield* judge(callContext, packages)
  const approval_ids = yield* actOn(callContext, judgement, call.beforeSending)
  const isUnqueued = approval_ids.length === 0 && judgement.judged.some(isHeld)
  const next = isUnqueued && { next_step: stepAfterHold(callContext) }
  return { ...toEvaluation(judgement, call.caller), approval_ids, cache_ttl_seconds: 300, ...next }
})

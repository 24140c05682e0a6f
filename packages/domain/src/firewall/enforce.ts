import { Array as Arrays, Clock, Effect } from "effect"
import { memberOf } from "../kernel/access/caller.ts"
import type { Call } from "../kernel/access/use-case.ts"
import type { BuildContext } from "../kernel/build-context.ts"
import { stoppedAt } from "../kernel/stopped-clock.ts"
import { type CallContext, type Decided, sendAlerts } from "../notifications/alerts.ts"
import type { PackageRequest } from "../policy/facts/facts.ts"
import { judge } from "../policy/judge.ts"
import { ActJournal, type DeferredActs } from "./act-journal.ts"
import { hasApprovalAccess } from "./approvals/approval.ts"
import { mayRaise, raiseApprovals } from "./approvals/raise.ts"
import type { AuditEntry } from "./audit/audit-log.ts"
import { AuditSink } from "./audit/audit-sink.ts"
import { decisionDetail } from "./audit/decision-detail.ts"
import { toEvaluation } from "./evaluation.ts"

const toAuditEntry = (
  { member, context }: CallContext,
  { facts, decision }: Decided,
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

/** Anything but a plain allow. */
export const isNotable = ({ decision }: Decided): boolean => decision.action !== "allow" || Boolean(decision.lifted)

/** The embedded engine runs one statement at a time, so no write may be long. */
const rowsPerWrite = 1000

/** Raises approvals, alerts and audits, and gives the approvals' ids. Every request to install ends here. */
export const actOn = Effect.fnUntraced(function* (
  callContext: CallContext,
  judgement: { readonly judged: ReadonlyArray<Decided> },
  beforeSending?: Call["beforeSending"],
) {
  const auditSink = yield* AuditSink
  const notable = judgement.judged.filter(isNotable)

  const batches = Arrays.chunksOf(notable, rowsPerWrite)
  const journal = yield* ActJournal
  if (journal !== undefined) {
    const call = { ...callContext, flags: [...callContext.flags], at: yield* Clock.currentTimeMillis }
    for (const batch of batches)
      yield* journal({ ...call, verdicts: batch.map(({ request, facts, decision }) => ({ request, facts, decision })) })
    return []
  }

  const raised = yield* Effect.forEach(batches, (batch) => raiseApprovals(callContext, batch))
  const approvals = new Map(raised.flatMap((queued) => [...queued]))
  const told = yield* sendAlerts(callContext, notable, approvals)
  const entries = batches.map((batch) => batch.map((item) => toAuditEntry(callContext, item, told.get(item) ?? [])))
  const audit = Effect.forEach(entries, (batch) => auditSink.append(batch), { discard: true })
  // Serialise the reply before waiting for the audit commit, so that its objects are freed early.
  if (beforeSending === undefined) yield* audit
  else beforeSending(audit)

  return [...new Set([...approvals.values()].map(({ id }) => id))]
})

/** Acts on journalled verdicts as at the time when they were given. */
export const carryOut = ({ at, flags, verdicts, ...call }: DeferredActs) =>
  Clock.clockWith((clock) =>
    actOn({ ...call, flags: new Set(flags) }, { judged: verdicts }).pipe(
      Effect.provideService(Clock.Clock, stoppedAt(clock, at)),
    ),
  )

/** A hold caused only by missing data is left out: it needs that gap's remedy, not an approval. */
const isHeld = ({ decision }: Decided): boolean =>
  decision.action === "require_approval" && decision.onKnownFacts === undefined

const stepAfterHold = ({ member, flags }: CallContext): string =>
  `No approval was queued${hasApprovalAccess(member) ? "" : ", since the queue needs the enterprise tier"}. ` +
  (flags.has("enable_firewall_exception_requests")
    ? "Ask for an exception, with `glacis exception request` or in the console."
    : "Ask an admin to allow the release.")

export const nextStepAfter = (
  callContext: CallContext,
  judged: ReadonlyArray<Decided>,
  approvalIds: ReadonlyArray<string>,
): Effect.Effect<{ readonly next_step?: string }> =>
  ActJournal.useSync((journal) => {
    const isQueued = journal === undefined ? approvalIds.length > 0 : mayRaise(callContext)
    return !isQueued && judged.some(isHeld) ? { next_step: stepAfterHold(callContext) } : {}
  })

/** Judges packages for a caller, and acts on the verdicts. */
export const enforce = Effect.fnUntraced(function* (
  packages: ReadonlyArray<PackageRequest>,
  call: Call,
  context?: BuildContext,
) {
  const callContext = yield* callContextOf(call, context)
  const judgement = yield* judge(callContext, packages)
  const approval_ids = yield* actOn(callContext, judgement, call.beforeSending)
  const next = yield* nextStepAfter(callContext, judgement.judged, approval_ids)
  return { ...toEvaluation(judgement, call.caller), approval_ids, cache_ttl_seconds: 300, ...next }
})

import { Clock, Duration, Effect } from "effect"
import { type CallContext, type Decided, messagesFor, type Queued } from "../../notifications/alerts.ts"
import { Outbox } from "../../notifications/outbox.ts"
import { hasApprovalAccess } from "./approval.ts"
import { type ApprovalDraft, ApprovalQueue } from "./approval-queue.ts"

const lifetimeMillis = Duration.toMillis("30 days")

const none: Queued = new Map()

export const mayRaise = ({ flags, member }: CallContext): boolean =>
  flags.has("enable_firewall_approval_workflow") &&
  flags.has("enable_firewall_approval_raise_on_evaluate") &&
  hasApprovalAccess(member)

const draftsFor = (
  { member, device, context = {} }: CallContext,
  item: Decided,
): ReadonlyArray<ApprovalDraft & { item: Decided }> => {
  const { action, decidedBy, onKnownFacts } = item.decision
  // A hold caused by missing data raises no approval: a person has nothing to decide, and an outage would flood the
  // queue.
  if (action !== "require_approval" || onKnownFacts !== undefined || !decidedBy.id) return []
  const { ecosystem, name, version } = item.facts
  const requester = { org_id: member.orgId, user_id: member.userId, device_id: device?.id ?? null }
  const release = { ecosystem, package_name: name, package_version: version }
  return [{ item, ...requester, ...release, rule_id: decidedBy.id, reason: decidedBy.reason, build_context: context }]
}

/** Queues the held results, and announces those that were not pending yet. A failure is logged, and the holds stand. */
export const raiseApprovals = Effect.fnUntraced(
  function* (callContext: CallContext, results: ReadonlyArray<Decided>) {
    const drafts = mayRaise(callContext) ? results.flatMap((item) => draftsFor(callContext, item)) : []
    if (drafts.length === 0) return none
    const outbox = yield* Outbox
    const approvalQueue = yield* ApprovalQueue
    const expiresAt = (yield* Clock.currentTimeMillis) + lifetimeMillis
    const raised = yield* approvalQueue.raise(drafts, expiresAt, (created) =>
      outbox.enqueue(created.flatMap(({ draft, id }) => messagesFor(callContext, draft.item, id))),
    )
    const queued: Queued = new Map(raised.map(({ draft: { item }, id, isNew }) => [item, { id, isNew }]))
    return queued
  },
  Effect.catchCause((cause) => Effect.as(Effect.logError("Could not queue approvals", cause), none)),
)

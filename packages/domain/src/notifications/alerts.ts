import { Array as Arrays, Clock, Duration, Effect } from "effect"
import type { Flags } from "../kernel/access/flags.ts"
import type { BuildContext } from "../kernel/build-context.ts"
import { strengthOf } from "../policy/action.ts"
import type { Decision } from "../policy/decide.ts"
import { type Gap, kindOfGap, withRemedy } from "../policy/gaps/gaps.ts"
import type { Judged, Requester } from "../policy/judge.ts"
import { digestOf } from "./digest.ts"
import type { AlertedVerdict, Notice, VerdictNotice } from "./notice.ts"
import { type Message, Outbox } from "./outbox.ts"
import { isReadByPeople, targetsIn } from "./target.ts"

/** One evaluation: who asked, from where, and under which flags. */
export interface CallContext extends Requester {
  readonly flags: Flags
  readonly context: BuildContext | undefined
}

/** All of a verdict that acting on it needs. */
export type Decided = Pick<Judged, "request" | "facts" | "decision">

export const targetsOf = ({ matchingRules }: Decision): ReadonlyArray<string> => [
  ...new Set(matchingRules.flatMap(({ notifications }) => notifications.flatMap((line) => targetsIn(line) ?? line))),
]

const audienceOf = ({ flags }: CallContext, { decision }: Decided): ReadonlyArray<string> =>
  flags.has("enable_firewall_webhook_notifications") && strengthOf(decision.action) >= strengthOf("warn")
    ? targetsOf(decision)
    : []

const getsDigests = ({ flags }: CallContext, target: string): boolean =>
  flags.has("enable_firewall_alert_digests") && isReadByPeople(target)

/** The gaps behind a warning that is only about stale data. Every package would get the same warning. */
const staleGapsBehind = ({ decision: { action, onKnownFacts, gaps } }: Decided): ReadonlyArray<Gap> =>
  action === "warn" && onKnownFacts !== undefined && gaps.every((gap) => kindOfGap(gap) !== "unchecked")
    ? gaps.filter((gap) => kindOfGap(gap) === "stale")
    : []

/** The targets that get a separate message for this result. */
const directTargets = (callContext: CallContext, item: Decided): ReadonlyArray<string> =>
  staleGapsBehind(item).length > 0
    ? []
    : audienceOf(callContext, item).filter((target) => !getsDigests(callContext, target))

const toVerdict = (
  { member, device, context }: CallContext,
  { request, facts, decision }: Decided,
): AlertedVerdict => ({
  package: request.name,
  version: facts.version,
  ecosystem: facts.ecosystem,
  action: decision.action,
  reason: decision.decidedBy.reason,
  matching_rules: decision.matchingRules.map(({ rule_id, name }) => ({ rule_id, name })),
  findings: facts.findings.map(({ id }) => id),
  org_id: member.orgId,
  user_id: member.userId,
  device_id: device?.id ?? null,
  build_context: context ?? {},
})

const noticeOf = (callContext: CallContext, item: Decided, approvalId: string | undefined): VerdictNotice => {
  const data = toVerdict(callContext, item)
  return approvalId === undefined
    ? { type: "firewall.alert", data }
    : { type: "firewall.approval_requested", data: { ...data, approval_id: approvalId } }
}

/** One message for each target that takes no digests: an alert or, given an approval's id, a request to decide it. */
export const messagesFor = (callContext: CallContext, item: Decided, approvalId?: string): ReadonlyArray<Message> =>
  directTargets(callContext, item).map((target) => ({
    orgId: callContext.member.orgId,
    target,
    notice: noticeOf(callContext, item, approvalId),
  }))

/** The approvals that wait on held results. */
export type Queued = ReadonlyMap<Decided, { readonly id: string; readonly isNew: boolean }>

/** What a target is told at most once a day. */
interface News {
  readonly key: string
  readonly target: string
  readonly item: Decided
  /** Set when the news is stale data, and not the item's verdict. */
  readonly gap?: Gap
}

const newsOf = (callContext: CallContext, item: Decided, approvalId: string | undefined): ReadonlyArray<News> => {
  const { ecosystem, name, version } = item.facts
  // One service account builds many repositories, and each of them is news.
  const { device, member, context } = callContext
  const caller = [device?.id ?? member.userId, context?.repository].filter(Boolean).join(" ")
  return audienceOf(callContext, item).flatMap((target): ReadonlyArray<News> => {
    const news = (...subject: ReadonlyArray<unknown>): News => ({
      key: JSON.stringify([target, ...subject]),
      target,
      item,
    })
    const stale = staleGapsBehind(item).map((gap) => ({ ...news(gap.code, ecosystem), gap }))
    if (stale.length > 0 || !getsDigests(callContext, target)) return stale
    // A new approval after a rejection is news, since it needs a decision of its own.
    return [news(ecosystem, name, version, item.decision.action, caller, approvalId)]
  })
}

const summarise = (callContext: CallContext, approvals: Queued, news: ReadonlyArray<News>): ReadonlyArray<Message> => {
  const { orgId } = callContext.member
  return [...new Set(news.map(({ target }) => target))].flatMap((target) => {
    const own = news.filter((piece) => piece.target === target)
    const verdicts = own.flatMap(({ item, gap }) => (gap ? [] : noticeOf(callContext, item, approvals.get(item)?.id)))
    const gaps = Arrays.dedupe(own.flatMap(({ gap }) => (gap ? withRemedy(gap) : [])))
    const notices: Array<Notice> = Arrays.isReadonlyArrayNonEmpty(verdicts) ? [digestOf(verdicts)] : []
    if (gaps.length > 0) notices.push({ type: "firewall.stale_data", data: { org_id: orgId, gaps } })
    return notices.map((notice) => ({ orgId, target, notice }))
  })
}

const quietMillis = Duration.toMillis("1 day")

type Told = ReadonlyMap<Decided, ReadonlyArray<string>>

const nobody: Told = new Map()

/** Gives the targets that are told of each result. A failure is logged, and the verdicts stand. */
export const sendAlerts = Effect.fnUntraced(
  function* (callContext: CallContext, results: ReadonlyArray<Decided>, approvals: Queued) {
    const due = results.filter((item) => audienceOf(callContext, item).length > 0)
    if (due.length === 0) return nobody
    const outbox = yield* Outbox
    // A held result already got a message when its approval was raised, so it gets no second one.
    yield* outbox.enqueue(due.flatMap((item) => (approvals.has(item) ? [] : messagesFor(callContext, item))))
    const fresh = yield* outbox.enqueueUntold(
      callContext.member.orgId,
      due.flatMap((item) => newsOf(callContext, item, approvals.get(item)?.id)),
      (yield* Clock.currentTimeMillis) - quietMillis,
      (untold) => summarise(callContext, approvals, untold),
    )
    const told = new Map(
      due.map((item) => [item, approvals.get(item)?.isNew === false ? [] : directTargets(callContext, item)]),
    )
    for (const { item, target } of fresh) told.set(item, Arrays.union(told.get(item) ?? [], [target]))
    return told
  },
  Effect.catchCause((cause) => Effect.as(Effect.logError("Could not queue alerts", cause), nobody)),
)

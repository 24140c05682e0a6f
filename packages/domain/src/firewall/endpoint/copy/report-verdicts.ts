import { Clock, Context, Effect, Schema, Struct } from "effect"
import { useCase } from "../../../kernel/access/use-case.ts"
import { buildContextField, toBuildContext } from "../../../kernel/build-context.ts"
import type { Unavailable } from "../../../kernel/errors.ts"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { FilledText, Optional, Text, toInstant } from "../../../kernel/text.ts"
import type { Decided } from "../../../notifications/alerts.ts"
import { RegistryFacts } from "../../../packages/registry/registry-facts.ts"
import { Action } from "../../../policy/action.ts"
import type { Decision } from "../../../policy/decide.ts"
import { gatherFacts } from "../../../policy/facts/gather-facts.ts"
import { GapCode } from "../../../policy/gaps/gaps.ts"
import { PolicyLookup } from "../../../policy/policy-lookup.ts"
import type { Rule } from "../../../policy/rules/rule.ts"
import type { DeferredActs } from "../../act-journal.ts"
import { callContextOf, carryOut } from "../../enforce.ts"
import { PackageInput } from "../../evaluate.ts"
import { copyPolicy, deviceOf } from "./serve-copy.ts"

/** What a device decided without its server. The audit log gets that, and not what the server would say by now. */

export const maxReportedVerdicts = 1000
const longestReason = 2000

const Outcome = Schema.Struct({
  action: Action,
  decided_by: Schema.Struct({
    kind: Schema.Literals(["floor", "allowlist", "rule", "default"]),
    id: Schema.optionalKey(Text(64)),
    reason: Text(longestReason),
  }),
  rule_ids: Schema.Array(Text(64)).check(Schema.isMaxLength(1000)),
})
type Outcome = typeof Outcome.Type

const Verdict = Schema.Struct({
  package: PackageInput,
  ...Outcome.fields,
  on_known_facts: Optional(Outcome),
  gaps: Schema.Array(Schema.Struct({ code: GapCode, reason: Text(longestReason) })).check(Schema.isMaxLength(20)),
  ps_oss_score: Optional(Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 100 }))),
})

const Report = Schema.Struct({
  id: FilledText(128).annotate({ description: "A report that is sent twice under one id counts once" }),
  judged_at: Schema.Int.check(Schema.isGreaterThanOrEqualTo(0)).annotate({ description: "In epoch milliseconds" }),
  ...buildContextField,
  verdicts: Schema.Array(Verdict),
})
export type Report = typeof Report.Type

export const verdictsIn = (reports: ReadonlyArray<Report>): number =>
  reports.reduce((sum, { verdicts }) => sum + verdicts.length, 0)

type Decisive = NonNullable<Decision["onKnownFacts"]>

const toOutcome = ({ action, decidedBy, matchingRules }: Decisive): Outcome => ({
  action,
  decided_by: { ...decidedBy, reason: decidedBy.reason.slice(0, longestReason) },
  rule_ids: matchingRules.map(({ rule_id }) => rule_id),
})

export const toReport = (id: string, { at, context, verdicts }: DeferredActs): Report => ({
  id,
  judged_at: at,
  build_context: context ?? null,
  verdicts: verdicts.map(({ request, facts, decision }) => ({
    package: {
      ...Struct.pick(request, ["ecosystem", "name", "version"]),
      target_kind: facts.targetKind,
      unpinned: request.unpinned ?? null,
    },
    ...toOutcome(decision),
    on_known_facts: decision.onKnownFacts ? toOutcome(decision.onKnownFacts) : null,
    gaps: decision.gaps.slice(0, 20).map(({ code, reason }) => ({ code, reason: reason.slice(0, longestReason) })),
    ps_oss_score: facts.psOssScore ?? null,
  })),
})

/** The rules, and so who is told, are the tenant's own. Only one that still holds releases raises an approval. */
const toDecisive = ({ action, decided_by, rule_ids }: Outcome, rules: ReadonlyMap<string, Rule>): Decisive => {
  const { id, ...unnamed } = decided_by
  const isVoid = action === "require_approval" && rules.get(id ?? "")?.action !== action
  return {
    action,
    decidedBy: isVoid ? unnamed : decided_by,
    matchingRules: [...new Set(rule_ids)].flatMap((ruleId) => rules.get(ruleId) ?? []),
  }
}

const decidedIn = Effect.fnUntraced(function* ({ verdicts }: Report, orgId: string, now: number) {
  const policyLookup = yield* PolicyLookup
  const rules = new Map((yield* policyLookup.policy(orgId)).rules.map((rule) => [rule.rule_id, rule]))
  const requests = verdicts.map((verdict) => verdict.package)
  // No registry is asked: a download's verdict does not say whether its name is a private one.
  const { examined } = yield* gatherFacts(requests, now, orgId).pipe(
    Effect.provideService(RegistryFacts, { lookUp: () => Effect.succeed([]) }),
  )
  return examined.flatMap(({ request, facts }, index): ReadonlyArray<Decided> => {
    const verdict = verdicts[index]
    if (verdict === undefined) return []
    const decision: Decision = {
      ...toDecisive(verdict, rules),
      onKnownFacts: verdict.on_known_facts ? toDecisive(verdict.on_known_facts, rules) : undefined,
      gaps: verdict.gaps,
      lifted: verdict.action === "allow",
      undecidable: [],
    }
    return [{ request, facts: { ...facts, psOssScore: verdict.ps_oss_score ?? undefined }, decision }]
  })
})

export class ReportLedger extends Context.Service<
  ReportLedger,
  {
    /** Does the work in one transaction with a note of the name, unless that is noted already. */
    once<R>(name: string, work: Effect.Effect<unknown, Unavailable, R>): Effect.Effect<void, Unavailable, R>
  }
>()("glacis/firewall/ReportLedger") {}

export const reportVerdicts = useCase({
  name: "reportVerdicts",
  summary: "Record the verdicts that this device gave while the server was out of reach",
  // It writes as much as two evaluations do, so it counts against the same rate.
  policy: { flags: copyPolicy.flags, accepts: copyPolicy.accepts },
  input: Schema.Struct({
    reports: Schema.Array(Report).check(
      Schema.isBetweenLength(1, maxReportedVerdicts),
      Schema.makeFilter(
        (reports: ReadonlyArray<Report>) =>
          verdictsIn(reports) <= maxReportedVerdicts || `Expected at most ${maxReportedVerdicts} verdicts in all`,
      ),
    ),
  }),
  output: OpenStruct({ received: Schema.Int }),
  run: Effect.fnUntraced(function* ({ reports }, call) {
    const ledger = yield* ReportLedger
    const { member, device } = yield* deviceOf(call.caller)
    const now = yield* Clock.currentTimeMillis
    for (const report of reports) {
      const context = { ...toBuildContext(report.build_context), judged_by: "device", reported_at: toInstant(now) }
      const acts: DeferredActs = {
        ...(yield* callContextOf(call, context)),
        flags: [...call.flags],
        at: Math.min(report.judged_at, now),
        verdicts: yield* decidedIn(report, member.orgId, now),
      }
      yield* ledger.once(`${device.id} ${report.id}`, carryOut(acts))
    }
    return { received: reports.length }
  }),
})

import { Array as Arrays, Effect, Predicate, Schema, Struct } from "effect"
import { inBulk } from "../../kernel/access/input.ts"
import { type Call, useCase } from "../../kernel/access/use-case.ts"
import { buildContextField, toBuildContext } from "../../kernel/build-context.ts"
import { noSuchFeature } from "../../kernel/errors.ts"
import { chargeProxyRate, chargeRate } from "../../kernel/metering/rate-limit.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Optional } from "../../kernel/text.ts"
import type { CallContext } from "../../notifications/alerts.ts"
import { RegistryFacts } from "../../packages/registry/registry-facts.ts"
import type { PackageRequest } from "../../policy/facts/facts.ts"
import { type Judged, judge } from "../../policy/judge.ts"
import { roundMillis } from "../await-facts.ts"
import { actOn, callContextOf, isNotable, nextStepAfter } from "../enforce.ts"
import { evaluatePackages, maxPackagesPerEvaluation, PackageInput } from "../evaluate.ts"
import { toEvaluation } from "../evaluation.ts"
import { chargeCall } from "../seats/quota.ts"
import { isRowOf, Row, tableWriter, Verdicts } from "./verdict-table.ts"

export const maxPackagesPerProject = 100_000

const Summary = Schema.Struct({
  ...Struct.omit(evaluatePackages.output.fields, ["results", "cache_ttl_seconds"]),
  ...open({
    pending: Schema.Boolean.annotate({ description: "Registry facts are under way, and no package was judged" }),
    verdicts: Verdicts,
  }),
})

const Reply = Schema.Struct({ ...Summary.fields, ...open({ packages: Schema.Array(Row) }) })
type Reply = typeof Reply.Type

const isReply = (reply: unknown): reply is Reply =>
  Predicate.hasProperty(reply, "packages") &&
  Array.isArray(reply.packages) &&
  Schema.is(Summary)(reply) &&
  reply.packages.every(isRowOf(reply.verdicts.length))

const judgeWaiting = (callContext: CallContext, packages: ReadonlyArray<PackageRequest>, millis: number | undefined) =>
  Effect.updateService(judge(callContext, packages), RegistryFacts, ({ lookUp }) => ({
    lookUp: (queries) => lookUp(queries, millis),
  }))

/** Judges a batch at a time, keeps only the table and what must be acted on, and lets other calls run in between. */
const judgeAll = Effect.fnUntraced(function* (
  packages: Arrays.NonEmptyReadonlyArray<PackageRequest>,
  callContext: CallContext,
  { caller }: Call,
  mayDefer: boolean,
) {
  const { table, add } = tableWriter()
  const notable: Array<Judged> = []
  let waitMillis = mayDefer ? roundMillis : undefined
  const judgeBatch = Effect.fnUntraced(function* (batch: ReadonlyArray<PackageRequest>) {
    const judgement = yield* judgeWaiting(callContext, batch, waitMillis)
    // A registry that has missed one deadline is not waited for again, or each batch would add its own.
    if (judgement.judged.some(({ registry }) => registry.pending)) waitMillis = 0
    const { results, ...summary } = toEvaluation(judgement, caller)
    results.forEach(add)
    notable.push(...judgement.judged.filter(isNotable))
    return summary
  })
  const [first, ...others] = Arrays.chunksOf(packages, maxPackagesPerEvaluation)
  const isDeferred = (): boolean => mayDefer && waitMillis === 0
  let summary = yield* judgeBatch(first)
  for (const batch of others) {
    if (isDeferred()) break
    yield* Effect.yieldNow
    const { sample_data, stale_ecosystems } = yield* judgeBatch(batch)
    summary = {
      ...summary,
      sample_data: summary.sample_data || sample_data,
      stale_ecosystems: Arrays.union(summary.stale_ecosystems, stale_ecosystems),
    }
  }
  return { summary, table, notable, pending: isDeferred() }
})

/** What evaluate does, for all the packages of a project in one call. */
export const evaluateProject = useCase({
  name: "evaluateProject",
  summary: "Decide on all the packages of a project at once",
  policy: {
    flags: ["enable_extended_fields", "enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    accepts: ["agent", "firewall", "session"],
    usage: ["firewall_calls"],
  },
  input: inBulk(
    Schema.Struct({
      packages: Schema.NonEmptyArray(PackageInput).check(Schema.isMaxLength(maxPackagesPerProject)),
      ...buildContextField,
      look: Optional(Schema.Boolean.annotate({ description: "Write no audit row, raise no approval, send no alert" })),
      defer: Optional(
        Schema.Boolean.annotate({ description: "While registry facts are under way, answer `pending` instead" }),
      ),
    }),
  ),
  output: Reply,
  isReply,
  run: Effect.fnUntraced(function* ({ packages, look, defer, build_context }, call) {
    if (call.caller.device && !call.flags.has("enable_firewall_endpoint_mode")) return yield* noSuchFeature()
    const callContext = yield* callContextOf(call, toBuildContext(build_context))
    const { summary, table, notable, pending } = yield* judgeAll(packages, callContext, call, defer === true)
    if (pending) {
      // The caller comes back for its verdicts, and that call counts. This one counts as a call for facts does.
      if ((yield* chargeProxyRate(call.caller, 1))?.granted) yield* chargeRate(call.caller, -1)
      return { ...summary, pending, verdicts: [], packages: [], approval_ids: [] }
    }
    yield* chargeCall(call)
    if (look) return { ...summary, pending, ...table, approval_ids: [] }
    const approval_ids = yield* actOn(callContext, { judged: notable })
    return {
      ...summary,
      pending,
      ...table,
      approval_ids,
      ...(yield* nextStepAfter(callContext, notable, approval_ids)),
    }
  }),
})

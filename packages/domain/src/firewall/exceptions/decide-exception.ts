import { Array as Arrays, Clock, Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, NotFound, Refused } from "../../kernel/errors.ts"
import { Optional, Text, Uuid } from "../../kernel/text.ts"
import { decisionRefusal } from "../../policy/authority.ts"
import { ExpiryDays } from "../allowlist/entry.ts"
import { writeEntry } from "../allowlist/write-entries.ts"
import { settleApprovals } from "../approvals/settle.ts"
import { refuseIfIneffective } from "../decisions/forecast.ts"
import { logDecision } from "../decisions/log-decision.ts"
import type { Proposal } from "../decisions/proposal.ts"
import { Revocation, revoke } from "../decisions/revoke.ts"
import { ExceptionRequest, exceptionNotFound, exceptionUsers, type Grant, proposalOf } from "./exception.ts"
import { ExceptionStore } from "./exception-store.ts"

export const Approval = Schema.Struct({
  decision_reason: Optional(Text(2000)),
  expires_days: Optional(ExpiryDays),
  malicious_override_ack: Optional(Schema.Boolean),
})

export const Rejection = Schema.Struct({ decision_reason: Text(2000) })

const find = Effect.fnUntraced(function* (id: string) {
  const exceptionStore = yield* ExceptionStore
  const [found] = yield* exceptionStore.findMany([id])
  return found ?? (yield* new NotFound({ detail: exceptionNotFound }))
})

const findToDecide = Effect.fnUntraced(function* (caller: Caller, id: string, grant?: Grant) {
  const found = yield* find(id)
  const { status } = found.request
  yield* decisionRefusal(yield* memberOf(caller), found.allowRequest, exceptionNotFound) ?? Effect.void
  if (status !== "pending") return yield* new Conflict({ detail: `The request was ${status} already` })
  return proposalOf(found, yield* Clock.currentTimeMillis, grant)
})

const ruleOn = Effect.fnUntraced(function* <E, R>(
  caller: Caller,
  proposal: Proposal,
  resolution: { readonly verb: "approve" | "reject"; readonly reason: string | null },
  grant: Effect.Effect<string | null, E, R>,
) {
  const [{ userId }, store] = [yield* memberOf(caller), yield* ExceptionStore]
  const status = resolution.verb === "approve" ? "approved" : "rejected"
  const decision = Effect.filterOrFail(
    store.decide(proposal.origin.id, { status, decided_by: userId, decision_reason: resolution.reason }, grant),
    (decided) => decided !== undefined,
    () => new Conflict({ detail: "The request was decided already" }),
  )
  return yield* logDecision(caller, proposal, resolution, decision)
})

export const approve = Effect.fnUntraced(function* (caller: Caller, id: string, grant: Grant) {
  const proposal = yield* findToDecide(caller, id, grant)
  yield* refuseIfIneffective(proposal)
  const author = { orgId: proposal.allowRequest.orgId, userId: (yield* memberOf(caller)).userId }
  const entryId = Effect.map(writeEntry(author, proposal.allow), ({ entry_id }) => entry_id)
  return yield* ruleOn(caller, proposal, { verb: "approve", reason: grant.decision_reason?.trim() || null }, entryId)
})

/** A refused install raises an approval and prints the command for an exception, so both are often open at once. */
export const settleApprovalsOf = (caller: Caller, approved: ReadonlyArray<ExceptionRequest>) =>
  Effect.forEach(
    Object.entries(Arrays.groupBy(approved, ({ tenant_id }) => tenant_id)),
    ([orgId, requests]) =>
      settleApprovals(
        caller,
        orgId,
        requests.flatMap(({ entry_id }) => entry_id ?? []),
      ),
    { discard: true },
  )

export const reasonOf = ({ decision_reason }: typeof Rejection.Type): Effect.Effect<string, Refused> =>
  decision_reason.trim() === ""
    ? Effect.fail(new Refused({ detail: "A rejection needs a decision_reason" }))
    : Effect.succeed(decision_reason.trim())

export const reject = (caller: Caller, id: string, reason: string) =>
  Effect.flatMap(findToDecide(caller, id), (proposal) =>
    ruleOn(caller, proposal, { verb: "reject", reason }, Effect.succeed(null)),
  )

export const approveException = useCase({
  name: "approveException",
  summary: "Approve a request, which writes an allow at its scope",
  policy: exceptionUsers,
  input: Schema.Struct({ id: Uuid, ...Approval.fields }),
  output: ExceptionRequest,
  run: (input, { caller }) =>
    Effect.tap(approve(caller, input.id, input), (approved) => settleApprovalsOf(caller, [approved])),
})

export const rejectException = useCase({
  name: "rejectException",
  summary: "Reject a request",
  policy: exceptionUsers,
  input: Schema.Struct({ id: Uuid, ...Rejection.fields }),
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* (input, { caller }) {
    return yield* reject(caller, input.id, yield* reasonOf(input))
  }),
})

export const revokeException = useCase({
  name: "revokeException",
  summary: "Withdraw the allow that an approved request wrote, on any tier",
  // The organisation may have dropped below the tier at which it could ask.
  policy: { ...exceptionUsers, minTier: "free" },
  input: Revocation,
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* ({ id, decision_reason }, { caller }) {
    yield* revoke(caller, proposalOf(yield* find(id), yield* Clock.currentTimeMillis), decision_reason)
    return (yield* find(id)).request
  }),
})

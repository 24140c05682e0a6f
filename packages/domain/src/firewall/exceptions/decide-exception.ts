import { Array as Arrays, Clock, Effect, Schema } from "effect"
import { type Member, memberOf } from "../../access/caller.ts"
import { useCase } from "../../access/use-case.ts"
import { Conflict, type Forbidden, NotFound, Refused } from "../../errors.ts"
import { Optional, Text, Uuid } from "../../text.ts"
import { ExpiryDays } from "../allowlist/entry.ts"
import { writeEntry } from "../allowlist/write-entries.ts"
import { settleApprovals } from "../approvals/settle.ts"
import { decisionRefusal } from "../authority.ts"
import { ExceptionRequest, exceptionNotFound, exceptionUsers, grantedEntry } from "./exception.ts"
import { ExceptionStore, type FoundException, type Ruling } from "./exception-store.ts"

export const Approval = Schema.Struct({
  decision_reason: Optional(Text(2000)),
  expires_days: Optional(ExpiryDays),
  malicious_override_ack: Optional(Schema.Boolean),
})

export const Rejection = Schema.Struct({ decision_reason: Text(2000) })

export const whyUndecidable = (
  decider: Member,
  { request, petition }: FoundException,
): NotFound | Forbidden | Conflict | undefined =>
  decisionRefusal(decider, petition, exceptionNotFound) ??
  (request.status === "pending" ? undefined : new Conflict({ detail: `The request was ${request.status} already` }))

const settle = Effect.fnUntraced(function* <E, R>(
  decider: Member,
  id: string,
  rule: (request: ExceptionRequest) => Effect.Effect<Omit<Ruling, "decided_by">, E, R>,
) {
  const settled = yield* (yield* ExceptionStore).decide(
    id,
    Effect.fnUntraced(function* (found) {
      const refusal = whyUndecidable(decider, found)
      if (refusal !== undefined) return yield* refusal
      return { ...(yield* rule(found.request)), decided_by: decider.userId }
    }),
  )
  return settled ?? (yield* new NotFound({ detail: exceptionNotFound }))
})

export const approve = (decider: Member, id: string, approval: typeof Approval.Type) =>
  settle(
    decider,
    id,
    Effect.fnUntraced(function* (request) {
      const draft = grantedEntry(request, approval, yield* Clock.currentTimeMillis)
      const { entry_id } = yield* writeEntry({ orgId: request.tenant_id, userId: decider.userId }, draft)
      return { status: "approved" as const, decision_reason: approval.decision_reason?.trim() || null, entry_id }
    }),
  )

/** A refused install raises an approval and prints the command for an exception, so both are often open at once. */
export const settleApprovalsOf = (decider: Member, approved: ReadonlyArray<ExceptionRequest>) =>
  Effect.forEach(
    Object.entries(Arrays.groupBy(approved, ({ tenant_id }) => tenant_id)),
    ([orgId, requests]) =>
      settleApprovals(
        orgId,
        decider.userId,
        requests.flatMap(({ entry_id }) => entry_id ?? []),
      ),
    { discard: true },
  )

export const reasonOf = ({ decision_reason }: typeof Rejection.Type): Effect.Effect<string, Refused> =>
  decision_reason.trim() === ""
    ? Effect.fail(new Refused({ detail: "A rejection needs a decision_reason" }))
    : Effect.succeed(decision_reason.trim())

export const reject = (decider: Member, id: string, reason: string) =>
  settle(decider, id, () => Effect.succeed({ status: "rejected" as const, decision_reason: reason, entry_id: null }))

export const approveException = useCase({
  name: "approveException",
  summary: "Approve a request, which writes an allow at its scope",
  policy: exceptionUsers,
  input: Schema.Struct({ id: Uuid, ...Approval.fields }),
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const decider = yield* memberOf(caller)
    return yield* Effect.tap(approve(decider, input.id, input), (approved) => settleApprovalsOf(decider, [approved]))
  }),
})

export const rejectException = useCase({
  name: "rejectException",
  summary: "Reject a request",
  policy: exceptionUsers,
  input: Schema.Struct({ id: Uuid, ...Rejection.fields }),
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* (input, { caller }) {
    return yield* reject(yield* memberOf(caller), input.id, yield* reasonOf(input))
  }),
})

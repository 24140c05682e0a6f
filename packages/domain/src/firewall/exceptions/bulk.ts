import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { BulkIds, decideEach, openBulk, undecidedFields } from "../decisions/bulk-decision.ts"
import { Approval, approve, Rejection, reasonOf, reject, settleApprovalsOf } from "./decide-exception.ts"
import { ExceptionRequest, exceptionUsers } from "./exception.ts"

export const bulkApprove = useCase({
  name: "bulkApproveExceptions",
  summary: "Approve many requests, each through the gate by itself",
  policy: exceptionUsers,
  input: Schema.Struct({ exception_ids: BulkIds, ...Approval.fields }),
  output: OpenStruct({ approved: Schema.Array(ExceptionRequest), ...undecidedFields }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { ids } = yield* openBulk(caller, "exception_ids", input.exception_ids)
    const { decided, ...undecided } = yield* decideEach(ids, (id) => approve(caller, id, input))
    yield* settleApprovalsOf(caller, decided)
    return { approved: decided, ...undecided }
  }),
})

export const bulkReject = useCase({
  name: "bulkRejectExceptions",
  summary: "Reject many requests",
  policy: exceptionUsers,
  input: Schema.Struct({ exception_ids: BulkIds, ...Rejection.fields }),
  output: OpenStruct({ rejected: Schema.Array(ExceptionRequest), ...undecidedFields }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { ids } = yield* openBulk(caller, "exception_ids", input.exception_ids)
    const reason = yield* reasonOf(input)
    const { decided, ...undecided } = yield* decideEach(ids, (id) => reject(caller, id, reason))
    return { rejected: decided, ...undecided }
  }),
})

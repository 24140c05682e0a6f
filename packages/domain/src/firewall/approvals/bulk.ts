import { Clock, Effect, Schema, Struct } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Uuid } from "../../kernel/text.ts"
import { authorityOver } from "../../policy/authority.ts"
import { decideEach, openBulk, preview, previewFields, undecidedFields } from "../decisions/bulk-decision.ts"
import { Approval } from "./approval.ts"
import { ApprovalStore } from "./approval-store.ts"
import { proposalOf } from "./grant.ts"
import { approveApproval, rejectApproval, requireAccess } from "./queue.ts"

const { policy } = approveApproval

const idsField = { approval_ids: Schema.Array(Uuid) }

const open = (caller: Caller, ids: ReadonlyArray<string>) =>
  Effect.tap(openBulk(caller, "approval_ids", ids), ({ decider }) => requireAccess(decider))

export const previewBulkApprovals = useCase({
  name: "previewBulkApprovals",
  summary: "Count what a bulk decision on held releases would do. Changes nothing.",
  policy,
  input: Schema.Struct({ ...idsField, action: Schema.Literals(["approve", "reject"]) }),
  output: Schema.Struct(previewFields),
  run: Effect.fnUntraced(function* ({ approval_ids, action }, { caller }) {
    const { decider, ids } = yield* open(caller, approval_ids)
    const store = yield* ApprovalStore
    const now = yield* Clock.currentTimeMillis
    const permitted = (yield* Effect.forEach(ids, (id) => store.find(id)))
      .flatMap((approval) => (approval === undefined ? [] : proposalOf(approval, now)))
      .filter(({ allowRequest }) => authorityOver(decider, allowRequest).may === "decide")
    return yield* preview(action, ids.length, permitted)
  }),
})

export const bulkApproveApprovals = useCase({
  name: "bulkApproveApprovals",
  summary: "Approve many held releases, each for whoever asked. Malware is flagged, and has to be approved singly.",
  policy,
  input: Schema.Struct({
    ...idsField,
    ...Struct.pick(approveApproval.input.fields, ["decision_reason", "expires_days"]),
  }),
  output: OpenStruct({ approved: Schema.Array(Approval), ...undecidedFields }),
  run: Effect.fnUntraced(function* ({ approval_ids, ...terms }, call) {
    const { ids } = yield* open(call.caller, approval_ids)
    const { decided, ...undecided } = yield* decideEach(ids, (id) => approveApproval.run({ ...terms, id }, call))
    return { approved: decided, ...undecided }
  }),
})

export const bulkRejectApprovals = useCase({
  name: "bulkRejectApprovals",
  summary: "Reject many held releases",
  policy,
  input: Schema.Struct({ ...idsField, ...Struct.pick(rejectApproval.input.fields, ["decision_reason"]) }),
  output: OpenStruct({ rejected: Schema.Array(Approval), ...undecidedFields }),
  run: Effect.fnUntraced(function* ({ approval_ids, ...terms }, call) {
    const { ids } = yield* open(call.caller, approval_ids)
    const { decided, ...undecided } = yield* decideEach(ids, (id) => rejectApproval.run({ ...terms, id }, call))
    return { rejected: decided, ...undecided }
  }),
})

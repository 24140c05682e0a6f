import { Effect } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { Conflict } from "../../kernel/errors.ts"
import { logDecision } from "../decisions/log-decision.ts"
import type { Proposal } from "../decisions/proposal.ts"
import { ApprovalStore } from "./approval-store.ts"

/** Decides a pending approval, runs `grant` for the id of its entry, and logs it, all or nothing. */
export const applyDecision = Effect.fnUntraced(function* <E, R>(
  caller: Caller,
  proposal: Proposal,
  resolution: { readonly verb: "approve" | "reject"; readonly reason: string | null },
  grant: Effect.Effect<string | null, E, R>,
) {
  const [{ userId }, store] = [yield* memberOf(caller), yield* ApprovalStore]
  const status = resolution.verb === "approve" ? "approved" : "rejected"
  const decision = Effect.filterOrFail(
    store.decide(proposal.origin.id, { status, decidedBy: userId, reason: resolution.reason }, grant),
    (decided) => decided !== undefined,
    () => new Conflict({ detail: "The approval is no longer pending" }),
  )
  return yield* logDecision(caller, proposal, resolution, decision)
})

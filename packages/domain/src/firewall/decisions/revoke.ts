import { Effect, Schema } from "effect"
import { type Caller, type Member, memberOf } from "../../kernel/access/caller.ts"
import { Conflict, type Forbidden, type NotFound, Refused } from "../../kernel/errors.ts"
import { Optional, Text, Uuid } from "../../kernel/text.ts"
import { decisionRefusal } from "../../policy/authority.ts"
import { AllowlistStore } from "../allowlist/allowlist-store.ts"
import type { KeptEntry } from "../allowlist/entry.ts"
import { logDecision } from "./log-decision.ts"
import type { Proposal } from "./proposal.ts"

export const Revocation = Schema.Struct({ id: Uuid, decision_reason: Optional(Text(2000)) })

const goneAlready = (): Conflict => new Conflict({ detail: "Its allow was revoked or deleted already" })

/**
 * Why the member cannot revoke the decision, if so. Only the allow that this decision wrote is removed, and only by
 * someone who could have granted it at its scope.
 */
export const whyIrrevocable = (
  member: Member,
  { origin, status, allowRequest }: Proposal,
  entry: KeptEntry | undefined,
): NotFound | Forbidden | Conflict | Refused | undefined => {
  const missing = `${origin.kind === "approval" ? "Approval" : "Exception request"} not found`
  const refusal = decisionRefusal(member, allowRequest, missing)
  if (refusal !== undefined) return refusal
  if (status !== "approved") return new Conflict({ detail: `It is ${status}, so there is nothing to revoke` })
  if (entry === undefined) return goneAlready()
  if (entry.origin?.id === origin.id) {
    return decisionRefusal(member, { ...allowRequest, scope: entry.scope, scopeRef: entry.scope_ref }, missing)
  }
  const remedy = entry.origin === null ? "Delete that entry" : `Revoke the ${entry.origin.kind} ${entry.origin.id}`
  return new Refused({ detail: `It wrote no allow: entry ${entry.entry_id} let it through. ${remedy}.` })
}

/** Revoking is possible on every tier, like the decision that it undoes. */
export const revoke = Effect.fnUntraced(function* (caller: Caller, proposal: Proposal, given?: string | null) {
  const [member, store] = [yield* memberOf(caller), yield* AllowlistStore]
  const entry = proposal.entryId === null ? undefined : yield* store.find(proposal.entryId)
  const refusal = whyIrrevocable(member, proposal, entry)
  if (refusal !== undefined || entry === undefined) return yield* refusal ?? goneAlready()
  const reason = given?.trim() || null
  const removal = store.writing(entry.org_id, (writer) => writer.remove(entry.entry_id, member.userId, reason))
  const granted = { ...proposal, allow: { ...proposal.allow, scope: entry.scope, scope_ref: entry.scope_ref } }
  const removed = Effect.filterOrFail(removal, (found) => found, goneAlready)
  yield* logDecision(caller, granted, { verb: "revoke", reason }, Effect.as(removed, entry))
})

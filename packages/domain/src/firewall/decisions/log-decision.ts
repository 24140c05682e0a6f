import { Effect } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { holderName, nameOf } from "../../identity/directory.ts"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { AuditSink } from "../audit/audit-sink.ts"
import type { Proposal } from "./proposal.ts"

const outcomes = { approve: "approved", reject: "rejected", revoke: "revoked" } as const

/** Runs a decision and writes it to the admin log and the audit log, in one transaction. */
export const logDecision = Effect.fnUntraced(function* <A extends { readonly entry_id: string | null }, E, R>(
  caller: Caller,
  { origin, allowRequest: { orgId, requesterId }, allow }: Proposal,
  { verb, reason }: { readonly verb: keyof typeof outcomes; readonly reason: string | null },
  decision: Effect.Effect<A, E, R>,
) {
  const decider = yield* memberOf(caller)
  const auditSink = yield* AuditSink
  const { target_kind, ecosystem, package_name, version, scope } = allow
  const terms = {
    asked_by: requesterId === null ? "nobody" : yield* nameOf(orgId, requesterId),
    scope,
    for: yield* holderName(orgId, allow),
    reason,
  }
  const by = yield* nameOf(decider.orgId, decider.userId)
  const inAuditLog = ({ entry_id }: A) =>
    auditSink.append([
      {
        orgId,
        userId: decider.userId,
        targetKind: target_kind,
        ecosystem: ecosystem ?? "*",
        name: package_name,
        version: version ?? "*",
        action: `${origin.kind}.${outcomes[verb]}`,
        detail: { decision: { request_id: origin.id, by, ...terms }, ...(entry_id !== null && { entry_id }) },
      },
    ])
  return yield* audited(caller, Effect.tap(decision, inAuditLog), ({ entry_id }) => ({
    action: `${origin.kind}.${verb}`,
    orgId,
    target: origin.id,
    detail: { package_name, version, ecosystem, ...terms, entry_id },
  }))
})

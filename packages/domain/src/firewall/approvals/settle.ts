import { Array as Arrays, Clock, Effect } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { RegistryFacts } from "../../packages/registry/registry-facts.ts"
import { decidingEntry } from "../../policy/cascade.ts"
import { gatherFacts } from "../../policy/facts/gather-facts.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
import { applyDecision } from "./apply-decision.ts"
import { ApprovalStore } from "./approval-store.ts"
import { proposalOf } from "./grant.ts"

/** Only this many pending approvals are looked at, the newest first. */
const mostPending = 5000

/**
 * Approves the pending approvals that these new entries let through, so that nobody has to decide them again. Call it
 * after the entries are committed, because a decision locks its approval before the allowlist and the reverse order
 * could deadlock. A failure is logged, and the approvals stay pending.
 */
export const settleApprovals = Effect.fnUntraced(
  function* (caller: Caller, orgId: string, entryIds: ReadonlyArray<string>) {
    if (entryIds.length === 0) return
    const store = yield* ApprovalStore
    const { userId } = yield* memberOf(caller)
    const everyone = { orgId, wholeTenant: true, userId, ledTeamIds: [] }
    const { items } = yield* store.list(everyone, "pending", { limit: mostPending, offset: 0 })
    if (items.length === 0) return
    const policyLookup = yield* PolicyLookup
    const [now, { entries }] = [yield* Clock.currentTimeMillis, yield* policyLookup.policy(orgId)]
    const releases = items.map((item) => ({
      ecosystem: item.ecosystem,
      name: item.package_name,
      version: item.package_version,
    }))
    // Whether an entry applies depends on malware verdicts alone, so no registry is asked.
    const { examined } = yield* Effect.provideService(gatherFacts(releases, now, orgId), RegistryFacts, {
      lookUp: () => Effect.succeed([]),
    })
    const resolution = { verb: "approve", reason: "An allowlist entry allows this release" } as const
    for (const [approval, { facts }] of Arrays.zip(items, examined)) {
      const proposal = proposalOf(approval, now)
      const entry = decidingEntry(entries, proposal.cascade, facts, now)
      if (entry?.verdict !== "allow" || !entryIds.includes(entry.id)) continue
      yield* Effect.catchTag(
        applyDecision(caller, proposal, resolution, Effect.succeed(entry.id)),
        "Conflict",
        () => Effect.void,
      )
    }
  },
  Effect.catch((error) => Effect.logError("Could not settle approvals", error)),
)

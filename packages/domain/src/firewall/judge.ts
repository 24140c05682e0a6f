import { Clock, Effect } from "effect"
import type { Member } from "../access/caller.ts"
import { staleEcosystems } from "../sync/coverage.ts"
import { toInstant } from "../text.ts"
import type { Cascade } from "./cascade.ts"
import { type Decision, decide, type FirewallPolicy } from "./decide.ts"
import type { DeviceRef } from "./devices/device.ts"
import { toEvaluationResult } from "./evaluation-result.ts"
import type { PackageRequest } from "./facts.ts"
import { type Examined, gatherFacts } from "./gather-facts.ts"
import { PolicyStore } from "./policy-store.ts"

/** Who wants the packages: a user, or a device that the user enrolled. */
export interface Requester {
  readonly member: Member
  readonly device?: DeviceRef | undefined
}

export interface Judged extends Examined {
  readonly decision: Decision
}

export interface Judgement {
  /** In the order asked. */
  readonly judged: ReadonlyArray<Judged>
  readonly at: number
  readonly sampleData: boolean
  readonly staleEcosystems: ReadonlyArray<string>
}

/** A device's cascade has no user scope: whoever sits at it gets the same answers. */
export const cascadeOf = ({ member, device }: Requester): Cascade =>
  device === undefined
    ? { userId: member.userId, teamIds: member.teams.map(({ teamId }) => teamId) }
    : { deviceId: device.id, teamIds: device.teamId === null ? [] : [device.teamId] }

/** Decides, under the tenant's policy or a draft of one, and leaves no trace. */
export const judge = Effect.fnUntraced(function* (
  requester: Requester,
  packages: ReadonlyArray<PackageRequest>,
  draft?: FirewallPolicy,
) {
  const at = yield* Clock.currentTimeMillis
  const policy = draft ?? (yield* (yield* PolicyStore).policy(requester.member.orgId))
  const { examined, coverage } = yield* gatherFacts(packages, at, requester.member.orgId)
  const cascade = cascadeOf(requester)
  const judgement: Judgement = {
    // Not a spread, which costs more than the decision.
    judged: examined.map(({ request, facts, safeUpgrade, registry, malware, dossier, own }) => {
      const decision = decide(policy, cascade, facts, at)
      return { request, facts, safeUpgrade, registry, malware, dossier, own, decision }
    }),
    at,
    sampleData: coverage.sample,
    staleEcosystems: staleEcosystems(coverage, at).filter((ecosystem) =>
      examined.some(({ facts }) => facts.knownEcosystem === ecosystem),
    ),
  }
  return judgement
})

export const toEvaluation = ({ judged, at, sampleData, staleEcosystems }: Judgement) => ({
  results: judged.map((item) => toEvaluationResult(item, item.decision)),
  evaluated_at: toInstant(at),
  sample_data: sampleData,
  stale_ecosystems: staleEcosystems,
})

import { Clock, Effect } from "effect"
import type { Caller, DeviceRef, Member } from "../kernel/access/caller.ts"
import { staleEcosystems } from "../sync/coverage.ts"
import { refuses } from "./action.ts"
import type { Cascade } from "./cascade.ts"
import { type Decision, decide, type FirewallPolicy } from "./decide.ts"
import type { PackageRequest } from "./facts/facts.ts"
import { type Examined, gatherFacts } from "./facts/gather-facts.ts"
import { PolicyLookup } from "./policy-lookup.ts"
import { type Recommendation, recommend } from "./recommend.ts"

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
  /** A separate function, because a proxy judges thousands of releases but needs a recommendation for only one. */
  readonly recommend: (item: Examined) => Recommendation
  readonly sampleData: boolean
  readonly staleEcosystems: ReadonlyArray<string>
}

/** A device's cascade has no user scope: whoever sits at it gets the same answers. */
export const cascadeOf = ({ member, device }: Requester): Cascade =>
  device === undefined
    ? { userId: member.userId, teamIds: member.teams.map(({ teamId }) => teamId) }
    : { deviceId: device.id, teamIds: device.teamId === null ? [] : [device.teamId] }

/** Only known facts count against a version, so that an unreachable registry does not suppress the recommendation. */
const recommendUnder =
  (policy: FirewallPolicy, cascade: Cascade, now: number) =>
  (item: Examined): Recommendation =>
    recommend(item, (facts) => {
      const decision = decide(policy, cascade, facts, now)
      return !refuses((decision.onKnownFacts ?? decision).action)
    })

/** Recommends under the caller's policy. A caller without a tenant has none. */
export const recommenderFor = Effect.fnUntraced(function* ({ member, device }: Caller) {
  if (member === undefined) return (item: Examined): Recommendation => recommend(item, () => true)
  const policyLookup = yield* PolicyLookup
  const policy = yield* policyLookup.policy(member.orgId)
  return recommendUnder(policy, cascadeOf({ member, device }), yield* Clock.currentTimeMillis)
})

/** Decides, under the tenant's policy or a draft of one, and leaves no trace. */
export const judge = Effect.fnUntraced(function* (
  requester: Requester,
  packages: ReadonlyArray<PackageRequest>,
  draft?: FirewallPolicy,
) {
  const at = yield* Clock.currentTimeMillis
  const policyLookup = yield* PolicyLookup
  const policy = draft ?? (yield* policyLookup.policy(requester.member.orgId))
  const { examined, coverage } = yield* gatherFacts(packages, at, requester.member.orgId)
  const cascade = cascadeOf(requester)
  const judgement: Judgement = {
    // The fields are listed one by one, because a spread here costs more than the decision itself.
    judged: examined.map(({ request, facts, safeUpgrade, registry, malware, dossier, own, factsAt }) => {
      const decision = decide(policy, cascade, facts, at)
      return { request, facts, safeUpgrade, registry, malware, dossier, own, factsAt, decision }
    }),
    at,
    recommend: recommendUnder(policy, cascade, at),
    sampleData: coverage.sample,
    staleEcosystems: staleEcosystems(coverage, at).filter((ecosystem) =>
      examined.some(({ facts }) => facts.knownEcosystem === ecosystem),
    ),
  }
  return judgement
})

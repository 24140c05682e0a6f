import { Array as Arrays, Clock, Effect, Schema } from "effect"
import { Refused } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { targetsOf } from "../../notifications/alerts.ts"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import { findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { Action } from "../../policy/action.ts"
import { type AllowlistEntry, indexEntries } from "../../policy/cascade.ts"
import { type Decision, decide, type FirewallPolicy } from "../../policy/decide.ts"
import type { PackageFacts } from "../../policy/facts/facts.ts"
import { gatherFacts } from "../../policy/facts/gather-facts.ts"
import { PolicyLookup } from "../../policy/policy-lookup.ts"
import { withAcceptance } from "../allowlist/accepting.ts"
import type { EntryDraft } from "../allowlist/entry.ts"
import { whyInert } from "../allowlist/inert-entries.ts"
import { type Screened, screen } from "../allowlist/malicious-gate.ts"
import type { Proposal } from "./proposal.ts"

const Standing = OpenStruct({ action: Action, reason: Schema.String })

export const forecastFields = {
  /** The verdict today. Null where it would differ from release to release. */
  before: Schema.NullOr(Standing),
  /** The verdict once the allow is written. */
  after: Schema.NullOr(Standing),
  /** Why approving is refused. */
  obstacle: Schema.NullOr(Schema.String),
}

export type Forecast = Schema.Struct<typeof forecastFields>["Type"] & {
  readonly gate: Screened
  /** Whom the rules that match today notify. */
  readonly targets: ReadonlyArray<string>
}

const isOneRelease = ({ target_kind, ecosystem, version }: EntryDraft): boolean =>
  target_kind === "package" && ecosystem !== null && version !== null

/** Facts that hold only the package's identity: enough to compare allowlist entries, but not to evaluate rules. */
const nameAlone = ({ target_kind, ecosystem, package_name, version }: EntryDraft): PackageFacts => {
  const knownEcosystem = findEcosystem(ecosystem ?? "")
  return {
    targetKind: target_kind,
    ecosystem: knownEcosystem ?? ecosystem?.toLowerCase() ?? "",
    knownEcosystem,
    name: normaliseName(knownEcosystem, package_name),
    version: version ?? "",
    findings: [],
    malware: null,
    unchecked: null,
    exploitationKnown: false,
    ageHours: null,
  }
}

const withAllow = (policy: FirewallPolicy, { draft, linkage }: Screened, facts: PackageFacts): FirewallPolicy => {
  const allow: AllowlistEntry = {
    id: "",
    targetKind: draft.target_kind,
    ecosystem: draft.ecosystem,
    packageName: draft.package_name,
    version: draft.version,
    scope: draft.scope,
    scopeRef: draft.scope_ref,
    verdict: "allow",
    overridable: true,
    maliciousOverrideAck: linkage?.status === "exact",
    expiresAt: null,
    accepted: draft.accepted ?? null,
  }
  const rivals = policy.entries.get(facts.knownEcosystem)?.get(facts.name) ?? []
  return { ...policy, entries: indexEntries([allow, ...rivals.map(({ entry }) => entry)]) }
}

const isByEntry = ({ decidedBy: { kind } }: Decision): boolean => kind === "floor" || kind === "allowlist"

/**
 * Why a held release is now blocked, if it is. An approval lifts only a hold, and a block needs an exception. A block
 * for malware does not count, as the acknowledgement lifts it.
 */
const blockSinceHold = (before: Decision, { linkage }: Screened): string | undefined => {
  if (isByEntry(before) && before.action === "block") return before.decidedBy.reason
  const rule = before.matchingRules.find(
    ({ action, conditions }) => action === "block" && !(linkage?.status === "exact" && conditions.malware_verdicts),
  )
  return rule && `The rule "${rule.name}" blocks it`
}

const obstacleTo = ({ origin, allow }: Proposal, gate: Screened, before: Decision, after: Decision): string | null => {
  if (gate.refusal?._tag === "Refused") return gate.refusal.detail
  if (origin.kind === "approval" && allow.version === null) return "An approval is for one version, and this names none"
  if (after.action === "block" && isByEntry(after)) {
    return `It would stay blocked. ${after.decidedBy.reason}, which outranks an allow at this scope.`
  }
  const block = origin.kind === "approval" ? blockSinceHold(before, gate) : undefined
  return block ? `It is no longer only held. ${block}, and lifting a block takes an exception.` : null
}

const standingOf = ({ action, decidedBy }: Decision): typeof Standing.Type => ({ action, reason: decidedBy.reason })

const forecastsIn = Effect.fnUntraced(function* (orgId: string, proposals: ReadonlyArray<Proposal>) {
  const policyLookup = yield* PolicyLookup
  const advisoryLookup = yield* AdvisoryLookup
  const [now, policy] = [yield* Clock.currentTimeMillis, yield* policyLookup.policy(orgId)]
  const allows = proposals.map(({ allow }) => allow)
  const judgeable = (yield* advisoryLookup.isEmpty) ? [] : allows.filter(isOneRelease)
  const releases = judgeable.map((it) => ({
    ecosystem: it.ecosystem ?? "",
    name: it.package_name,
    version: it.version ?? "",
  }))
  const examined = releases.length === 0 ? [] : (yield* gatherFacts(releases, now, orgId)).examined
  const gathered = new Map(Arrays.zip(judgeable, examined))
  const whyIdle = yield* whyInert(orgId, allows)
  return Arrays.zipWith(
    proposals,
    yield* screen(orgId, yield* withAcceptance(allows)),
    (proposal, gate): readonly [Proposal, Forecast] => {
      const known = gathered.get(proposal.allow)?.facts
      const facts = known ?? nameAlone(proposal.allow)
      const before = decide(policy, proposal.cascade, facts, now)
      const after = decide(withAllow(policy, gate, facts), proposal.cascade, facts, now)
      const idle = whyIdle(proposal.allow)
      const obstacle = obstacleTo(proposal, gate, before, after) ?? (idle && `The allow would match nothing. ${idle}`)
      const shown = (decision: Decision) => (known !== undefined || isByEntry(decision) ? standingOf(decision) : null)
      return [
        proposal,
        {
          before: shown(before),
          after: shown(obstacle === null ? after : before),
          obstacle,
          gate,
          targets: known === undefined ? [] : targetsOf(before),
        },
      ]
    },
  )
})

/**
 * What approving each proposal would do for its beneficiary. This may ask a registry, so call it outside a transaction.
 */
export const forecastsOf = Effect.fnUntraced(function* (proposals: ReadonlyArray<Proposal>) {
  const byTenant = Object.entries(Arrays.groupBy(proposals, ({ allowRequest }) => allowRequest.orgId))
  const found = yield* Effect.forEach(byTenant, ([orgId, group]) => forecastsIn(orgId, group))
  return new Map(found.flat().map(([{ origin }, forecast]) => [origin.id, forecast]))
})

/** Refuses an approval that would not work. The gate's own refusal carries its evidence. */
export const refuseIfIneffective = Effect.fnUntraced(function* (proposal: Proposal) {
  const forecast = (yield* forecastsOf([proposal])).get(proposal.origin.id)
  if (forecast?.gate.refusal?._tag === "Refused") return yield* forecast.gate.refusal
  if (forecast?.obstacle) return yield* new Refused({ detail: forecast.obstacle })
})

import { Effect, Schema } from "effect"
import { AccountStore } from "../identity/accounts/account-store.ts"
import { DeviceStore } from "../identity/devices/device-store.ts"
import { actingIn, tenantField } from "../identity/tenant.ts"
import { MalwareVerdict } from "../intel/malware/malware-facts.ts"
import type { Member } from "../kernel/access/caller.ts"
import { administers } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { Forbidden, invalidField, NotFound, Refused } from "../kernel/errors.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { FilledText, toInstant, Uuid } from "../kernel/text.ts"
import { Action } from "../policy/action.ts"
import { EntryOutcome, Scope, weighEntries } from "../policy/cascade.ts"
import type { Decision } from "../policy/decide.ts"
import { TargetKind } from "../policy/facts/facts.ts"
import { AdvisedGap, withRemedy } from "../policy/gaps/gaps.ts"
import { cascadeOf, judge, type Requester } from "../policy/judge.ts"
import { PolicyLookup } from "../policy/policy-lookup.ts"
import { Conditions, type Rule } from "../policy/rules/rule.ts"
import { EntryVerdict, namedOrAny } from "./allowlist/entry.ts"
import { holdersAmong } from "./allowlist/holders.ts"
import { scopesOf } from "./allowlist/live-entries.ts"
import { resolveSubject } from "./allowlist/subject.ts"
import { PackageInput } from "./evaluate.ts"

const IdOrName = Schema.optionalKey(FilledText(254).annotate({ description: "An id or a name" }))

const Whose = Schema.Struct({ user_id: IdOrName, device_id: IdOrName })

const idOf = Effect.fnUntraced(function* ({ orgId }: Member, scope: "user" | "endpoint", named: string | undefined) {
  if (named === undefined) return undefined
  const text = named.trim()
  if (Schema.is(Uuid)(named)) return text
  const found = (yield* holdersAmong(orgId, [text]))(scope, text)
  return yield* Effect.mapError(Effect.fromResult(found), (detail) => new NotFound({ detail }))
})

const requesterFor = Effect.fnUntraced(function* (member: Member, whose: typeof Whose.Type) {
  const user_id = yield* idOf(member, "user", whose.user_id)
  const device_id = yield* idOf(member, "endpoint", whose.device_id)
  if (user_id !== undefined && device_id !== undefined) {
    return yield* new Refused({ detail: "Give user_id or device_id, but not both" })
  }
  const deviceStore = yield* DeviceStore
  if (device_id !== undefined) {
    const device = yield* deviceStore.findEnrolled(member.orgId, device_id)
    return { member, device: device ?? (yield* new NotFound({ detail: "The device is not enrolled" })) }
  }
  if (user_id === undefined || user_id.toLowerCase() === member.userId) return { member }
  if (!administers(member, member.orgId)) {
    return yield* new Forbidden({ detail: "Only a tenant admin asks on behalf of another user" })
  }
  const accountStore = yield* AccountStore
  const user = yield* accountStore.findMember(user_id)
  return user?.orgId === member.orgId ? { member: user } : yield* new NotFound({ detail: "No such enabled user" })
})

const ExplainQuery = Schema.Struct({
  name: PackageInput.fields.name.annotateKey({ description: "A package URL stands for the ecosystem and version too" }),
  ecosystem: Schema.optionalKey(PackageInput.fields.ecosystem),
  version: Schema.optionalKey(PackageInput.fields.version),
  target_kind: Schema.optionalKey(TargetKind),
})

const releaseOf = Effect.fnUntraced(function* ({ name, target_kind = "package", ...given }: typeof ExplainQuery.Type) {
  const { ecosystem, package_name, version } = yield* resolveSubject({
    package_name: name,
    ecosystem: namedOrAny(given.ecosystem),
    version: given.version || null,
    target_kind,
  })
  if (ecosystem === null) return yield* invalidField("ecosystem", "Expected an ecosystem, or a package URL as the name")
  if (version === null) return yield* invalidField("version", "Expected a version")
  return { ecosystem, name: package_name, version, target_kind }
})

const WeighedEntry = OpenStruct({
  entry_id: Schema.String,
  verdict: EntryVerdict,
  version: Schema.NullOr(Schema.String),
  overridable: Schema.Boolean,
  expires_at: Schema.NullOr(Schema.String),
  outcome: EntryOutcome,
})

const WeighedRule = OpenStruct({
  rule_id: Schema.String,
  name: Schema.String,
  action: Action,
  conditions: Conditions,
  outcome: Schema.Literals(["decides", "matches", "skipped", "no_match"]),
  /** Those whose facts are unknown. The rule's `on_unknown` made it match or be skipped. */
  unknown_conditions: Schema.Array(Schema.String),
})

const weighRule = (rule: Rule, { decidedBy, matchingRules, undecidable }: Decision): typeof WeighedRule.Type => {
  const unknown = undecidable.find((open) => open.rule === rule)?.conditions ?? []
  const matched = decidedBy.id === rule.rule_id ? "decides" : "matches"
  const missed = unknown.length > 0 ? "skipped" : "no_match"
  return { ...rule, outcome: matchingRules.includes(rule) ? matched : missed, unknown_conditions: unknown }
}

export const explainDecision = useCase({
  name: "explainDecision",
  summary: "Show how a release is judged for you, a user or a device: each scope's entries, then each rule",
  policy: {
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    accepts: ["session"],
    quota: { meter: "search" },
  },
  input: Schema.Struct({ ...ExplainQuery.fields, ...Whose.fields, ...tenantField }),
  output: OpenStruct({
    release: OpenStruct({ ecosystem: Schema.String, name: Schema.String, version: Schema.String }),
    action: Action,
    reason: Schema.String,
    malware_verdict: Schema.NullOr(MalwareVerdict),
    unchecked: Schema.NullOr(Schema.String),
    gaps: Schema.Array(AdvisedGap),
    /** Narrowest first. */
    cascade: Schema.Array(
      OpenStruct({ scope: Scope, scope_ref: Schema.NullOr(Schema.String), entries: Schema.Array(WeighedEntry) }),
    ),
    rules: Schema.Array(WeighedRule),
  }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const policyLookup = yield* PolicyLookup
    const release = yield* releaseOf(input)
    const requester: Requester = yield* requesterFor(yield* actingIn(caller, input.org_id), input)
    const policy = yield* policyLookup.policy(requester.member.orgId)
    const { judged, at } = yield* judge(requester, [release], policy)
    const { facts, decision } = judged[0] ?? (yield* Effect.die("A release gave no verdict"))
    const cascade = cascadeOf(requester)
    const weighed = weighEntries(policy.entries, cascade, facts, at)
    const levels = scopesOf(cascade).toSorted(
      (a, b) => Scope.literals.indexOf(a.scope) - Scope.literals.indexOf(b.scope),
    )
    return {
      release,
      action: decision.action,
      reason: decision.decidedBy.reason,
      malware_verdict: facts.malware?.verdict ?? null,
      unchecked: facts.unchecked,
      gaps: decision.gaps.map(withRemedy),
      cascade: levels.map((level) => ({
        ...level,
        entries: weighed
          .filter(({ entry }) => entry.scope === level.scope && entry.scopeRef === level.scope_ref)
          .map(({ entry: { id, verdict, version, overridable, expiresAt }, outcome }) => ({
            entry_id: id,
            verdict,
            version,
            overridable,
            expires_at: expiresAt === null ? null : toInstant(expiresAt),
            outcome,
          })),
      })),
      rules: policy.rules.map((rule) => weighRule(rule, decision)),
    }
  }),
})

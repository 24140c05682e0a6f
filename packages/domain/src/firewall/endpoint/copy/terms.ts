import { Effect, Schema } from "effect"
import { Secrets } from "../../../identity/secrets.ts"
import type { Caller, DeviceRef, Member } from "../../../kernel/access/caller.ts"
import { audiences, Tier } from "../../../kernel/shaping/tier.ts"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { AdvisoryLookup } from "../../../packages/advisories/advisory-lookup.ts"
import { Registries } from "../../../packages/registry/registry.ts"
import { type AllowlistEntry, inCascade, Scope } from "../../../policy/cascade.ts"
import { TargetKind } from "../../../policy/facts/facts.ts"
import { cascadeOf } from "../../../policy/judge.ts"
import { PolicyLookup } from "../../../policy/policy-lookup.ts"
import { Rule } from "../../../policy/rules/rule.ts"
import { type Coverage, verdictSources } from "../../../sync/coverage.ts"
import { CoverageLookup } from "../../../sync/coverage-lookup.ts"
import { ProxiedEcosystem } from "../../proxy/ecosystems.ts"
import { ConcealedGlob, concealGlobs, PrivatePackages } from "./private-names.ts"

/** All that a device's verdicts depend on besides the records of its packages. */

const Strings = Schema.Array(Schema.String)

const Entry = OpenStruct({
  id: Schema.String,
  targetKind: TargetKind,
  ecosystem: Schema.NullOr(Schema.String),
  packageName: Schema.String,
  version: Schema.NullOr(Schema.String),
  scope: Scope,
  scopeRef: Schema.NullOr(Schema.String),
  verdict: Schema.Literals(["allow", "block"]),
  overridable: Schema.Boolean,
  maliciousOverrideAck: Schema.Boolean,
  expiresAt: Schema.NullOr(Schema.Finite),
  accepted: Schema.NullOr(OpenStruct({ findings: Strings, exploited: Strings })),
  acceptedBefore: Schema.NullOr(Schema.Finite),
})

export const DevicePolicy = OpenStruct({ rules: Schema.Array(Rule), entries: Schema.Array(Entry) })
export type DevicePolicy = typeof DevicePolicy.Type

const toWire = ({ accepted = null, ...entry }: AllowlistEntry): typeof Entry.Type =>
  accepted !== null && "before" in accepted
    ? { ...entry, accepted: null, acceptedBefore: accepted.before }
    : { ...entry, accepted, acceptedBefore: null }

export const entriesOf = ({ entries }: DevicePolicy): ReadonlyArray<AllowlistEntry> =>
  entries.map(({ accepted, acceptedBefore: before, ...entry }) => ({
    ...entry,
    accepted: before === null ? accepted : { before },
  }))

/** The enabled rules without their targets, and the entries of the device's own cascade. */
export const devicePolicyOf = Effect.fnUntraced(function* (member: Member, device: DeviceRef) {
  const policyLookup = yield* PolicyLookup
  const { rules, entries } = yield* policyLookup.policy(member.orgId)
  const cascade = cascadeOf({ member, device })
  const all = new Set([...entries.values()].flatMap((byName) => [...byName.values()].flat().map(({ entry }) => entry)))
  const policy: DevicePolicy = {
    rules: rules.map((rule) => ({ ...rule, notifications: [] })),
    entries: [...all].filter((entry) => inCascade(entry, cascade)).map(toWire),
  }
  return policy
})

/** How complete and how current the records are. */
export const DataState = OpenStruct({
  sample: Schema.Boolean,
  empty: Schema.Boolean,
  sources: Schema.Array(
    OpenStruct({
      name: Schema.String,
      synced_at: Schema.Finite,
      data_date: Schema.Finite,
      limit_days: Schema.optionalKey(Schema.Finite),
    }),
  ),
})
export type DataState = typeof DataState.Type

export const dataState = Effect.gen(function* () {
  const { sample, syncedAt, ageing } = yield* CoverageLookup.use(({ coverage }) => coverage)
  const sources = verdictSources.flatMap((name) => {
    const [synced_at, { dataDate = 0, limitDays } = {}] = [syncedAt.get(name), ageing?.get(name)]
    const limit = limitDays !== undefined && { limit_days: limitDays }
    return synced_at === undefined ? [] : [{ name, synced_at, data_date: dataDate, ...limit }]
  })
  const state: DataState = { sample, empty: yield* AdvisoryLookup.use(({ isEmpty }) => isEmpty), sources }
  return state
})

/** The dates and limits are the server's, so a copy goes stale when the server's feeds would without another sync. */
export const coverageIn = ({ sample, sources }: DataState): Coverage => ({
  sample,
  syncedAt: new Map(sources.map(({ name, synced_at }) => [name, synced_at])),
  ageing: new Map(
    sources.map(({ name, data_date, limit_days }) => [
      name,
      { dataDate: data_date, ...(limit_days !== undefined && { limitDays: limit_days }) },
    ]),
  ),
})

export const Terms = OpenStruct({
  org_id: Schema.String,
  user_id: Schema.String,
  device_id: Schema.String,
  team_id: Schema.NullOr(Schema.String),
  audience: Schema.Literals(audiences),
  tier: Tier,
  org_tier: Tier,
  service_account: Schema.Boolean,
  private_names: Schema.Array(ConcealedGlob),
  /** The server's default registries, by the digest of their address. Age does not apply where it is offline. */
  upstreams: Schema.Array(OpenStruct({ ecosystem: Schema.String, digest: Schema.String, offline: Schema.Boolean })),
})
export type Terms = typeof Terms.Type

/** Salted with the device's id, so that no table of digests serves twice. */
export const saltedBy =
  (deviceId: string, digest: (text: string) => string) =>
  (text: string): string =>
    digest(`${deviceId} ${text}`)

export const termsOf = Effect.fnUntraced(function* ({ audience }: Caller, member: Member, device: DeviceRef) {
  const digest = saltedBy(device.id, (yield* Secrets).digest)
  const registries = yield* Registries
  const terms: Terms = {
    org_id: member.orgId,
    user_id: member.userId,
    device_id: device.id,
    team_id: device.teamId,
    audience,
    tier: member.tier,
    org_tier: member.orgTier,
    service_account: member.serviceAccount ?? false,
    private_names: concealGlobs(yield* PrivatePackages, digest),
    upstreams: ProxiedEcosystem.literals.flatMap((ecosystem) => {
      const home = registries.homeOf({ ecosystem, name: "" })
      return home === undefined ? [] : [{ ecosystem, digest: digest(home.url), offline: home.access === "offline" }]
    }),
  }
  return terms
})

/** The caller that the server takes the device for. */
export const callerUnder = (terms: Terms): Caller => ({
  kind: "agent",
  audience: terms.audience,
  address: "local",
  member: {
    userId: terms.user_id,
    orgId: terms.org_id,
    role: "member",
    tier: terms.tier,
    orgTier: terms.org_tier,
    teams: [],
    serviceAccount: terms.service_account,
  },
  device: { id: terms.device_id, teamId: terms.team_id },
})

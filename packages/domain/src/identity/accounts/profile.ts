import { Clock, Duration, Effect, Record as Records, Schema } from "effect"
import { type BundleGrant, BundleSource, BundleTier, bestGrant } from "../../kernel/access/bundle.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { KeyScope, maxKeyDays, mintableScopes } from "../../kernel/access/key-scopes.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden } from "../../kernel/errors.ts"
import { CurrentLimits, scaled } from "../../kernel/metering/limits.ts"
import { Meters } from "../../kernel/metering/meters.ts"
import { startOfDay, startOfMonth, UsageName } from "../../kernel/metering/usage.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant, toInstant } from "../../kernel/text.ts"
import { OrganizationStore } from "../organizations/organization-store.ts"

const accountHolders: Policy = { accepts: ["session", "fetch", "bundle"] }

const Cap = Schema.NullOr(Schema.Int)

const Counters = Schema.Record(Schema.String, Schema.Int)

export const getTierProfile = useCase({
  name: "getTierProfile",
  summary: "Show your tier, the keys that you may mint, and your usage",
  policy: accountHolders,
  input: Schema.Struct({}),
  output: OpenStruct({
    tier: Tier,
    allowed_scopes: Schema.Array(KeyScope),
    max_keys: Cap,
    limits: OpenStruct({ max_page_size: Schema.Int, max_batch_size: Cap, searches_per_day: Cap }),
    /** In this UTC day. */
    usage: Counters,
    usage_this_month: Counters,
  }),
  run: Effect.fnUntraced(function* (_, { caller, flags }) {
    const { userId, tier, bundles = [] } = yield* memberOf(caller)
    const now = yield* Clock.currentTimeMillis
    const currentLimits = yield* CurrentLimits
    const { activeKeys, pageSize, batchSize, searchesPerDay } = currentLimits.tiers[tier]
    const meters = yield* Meters
    const usageSince = (since: number) =>
      Effect.map(meters.usage({ userId }, since), (used) =>
        Records.fromIterableWith(UsageName.literals, (name) => [name, used[name] ?? 0]),
      )
    return {
      tier,
      allowed_scopes: mintableScopes(tier, bestGrant(bundles, flags, now) !== undefined),
      max_keys: activeKeys,
      limits: {
        max_page_size: pageSize,
        max_batch_size: batchSize,
        searches_per_day: searchesPerDay === null ? null : yield* scaled(searchesPerDay),
      },
      usage: yield* usageSince(startOfDay(now)),
      usage_this_month: yield* usageSince(startOfMonth(now)),
    }
  }),
})

const Expiry = OpenStruct({
  scope: BundleSource,
  state: Schema.Literals(["active", "expiring_soon", "expired"]),
  expires_at: Schema.NullOr(Instant),
})

const warningMillis = Duration.toMillis("14 days")

const expiryOf = ({ source: scope, expiresAt }: BundleGrant, now: number): typeof Expiry.Type => {
  if (expiresAt === null) return { scope, state: "active", expires_at: null }
  const state = expiresAt <= now ? "expired" : expiresAt - now <= warningMillis ? "expiring_soon" : "active"
  return { scope, state, expires_at: toInstant(expiresAt) }
}

const bundleFeatures = ["vulnerabilities", "malware", "exploitation", "campaign", "licensing"]

export const getBundleProfile = useCase({
  name: "getBundleProfile",
  summary: "Show your Global Intel licence",
  policy: { ...accountHolders, flags: ["enable_global_intel_license"] },
  input: Schema.Struct({}),
  output: OpenStruct({
    global_intel_tier: BundleTier,
    allowed_scopes: Schema.Array(KeyScope),
    max_keys: Cap,
    max_expiry_days: Schema.Int,
    max_api_key_users: Cap,
    expiry: Expiry,
    limits: OpenStruct({
      max_page_size: Schema.Int,
      daily_record_budget: Cap,
      api_rate: Schema.Int,
      features: Schema.Array(Schema.String),
    }),
    enforcement: OpenStruct({
      limits_apply_to: Schema.Literal("api_key"),
      api_key_tier: BundleTier,
      session_tier: Tier,
      session_lift_wired: Schema.Literal(false),
      note: Schema.String,
    }),
  }),
  run: Effect.fnUntraced(function* (_, { caller, flags }) {
    const { orgId, tier, bundles = [] } = yield* memberOf(caller)
    const now = yield* Clock.currentTimeMillis
    const bundle = bestGrant(bundles, flags, now)
    if (bundle === undefined) return yield* new Forbidden({ detail: "Global Intel license required" })
    const currentLimits = yield* CurrentLimits
    const organizationStore = yield* OrganizationStore
    const limits = currentLimits.tiers[bundle.tier]
    return {
      global_intel_tier: bundle.tier,
      allowed_scopes: ["api_global_intel" as const],
      max_keys: limits.activeKeys,
      max_expiry_days: maxKeyDays,
      max_api_key_users: (yield* organizationStore.find(orgId))?.global_intel_seats ?? null,
      // The user's own grant is the only one that lapses, so it is reported even when another carries the licence.
      expiry: expiryOf(bundles.find(({ source }) => source === "user") ?? bundle, now),
      limits: {
        max_page_size: limits.pageSize,
        daily_record_budget: limits.expandedPerDay,
        api_rate: yield* scaled(limits.fetchPerHour),
        features: bundleFeatures,
      },
      enforcement: {
        limits_apply_to: "api_key" as const,
        api_key_tier: bundle.tier,
        session_tier: tier,
        session_lift_wired: false as const,
        note: "These limits apply to calls with a bundle key. A session keeps the limits of its platform tier.",
      },
    }
  }),
})

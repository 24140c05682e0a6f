import { Context, Effect, Record as Records, Schema, Struct } from "effect"
import type { Caller } from "../access/caller.ts"
import type { Tier } from "../shaping/tier.ts"

const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))

/** Null means no cap. */
const Cap = Schema.NullOr(Count)

const figures = {
  pageSize: Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 200 })),
  batchSize: Cap,
  searchesPerDay: Cap,
  /** This limit follows the tier of the Global Intel bundle, not the platform tier. */
  expandedPerDay: Cap,
  activeKeys: Cap,
  baseSeats: Count,
  endpointsPerSeat: Count,
  callsPerSeat: Cap,
  fetchPerHour: Count,
  mcpPerHour: Count,
  mcpPerMinute: Count,
  firewallPerHour: Count,
  webhookPerHour: Count,
  proxyPerHour: Count,
}

export type TierLimits = Schema.Struct<typeof figures>["Type"]

export type LimitTier = "anonymous" | Tier

export interface Limits {
  /** Scales every rate limit and search quota. */
  readonly rateMultiplier: number
  readonly tiers: Readonly<Record<LimitTier, TierLimits>>
}

const anonymous: TierLimits = {
  pageSize: 20,
  batchSize: 0,
  searchesPerDay: 100,
  expandedPerDay: 0,
  activeKeys: 0,
  baseSeats: 1,
  endpointsPerSeat: 3,
  callsPerSeat: 1000,
  fetchPerHour: 100,
  mcpPerHour: 100,
  mcpPerMinute: 10,
  firewallPerHour: 1000,
  webhookPerHour: 5000,
  proxyPerHour: 500_000,
}
const free: TierLimits = { ...anonymous, searchesPerDay: 200 }
const registered: TierLimits = {
  ...free,
  pageSize: 50,
  batchSize: 50,
  searchesPerDay: 2000,
  activeKeys: 1,
  baseSeats: 3,
}
const pro: TierLimits = {
  ...registered,
  pageSize: 100,
  batchSize: 500,
  searchesPerDay: null,
  expandedPerDay: 2000,
  activeKeys: 5,
  baseSeats: 25,
  callsPerSeat: null,
  fetchPerHour: 5000,
  mcpPerHour: 500,
  mcpPerMinute: 50,
}
const enterprise: TierLimits = {
  ...pro,
  pageSize: 200,
  batchSize: null,
  expandedPerDay: null,
  activeKeys: null,
  baseSeats: 100,
  fetchPerHour: 50_000,
  mcpPerHour: 5000,
  mcpPerMinute: 500,
}

export const defaultLimits: Limits = { rateMultiplier: 1, tiers: { anonymous, free, registered, pro, enterprise } }

export const CurrentLimits = Context.Reference<Limits>("glacis/kernel/Limits", { defaultValue: () => defaultLimits })

const SomeFigures = Schema.optionalKey(Schema.Struct(Struct.map(figures, Schema.optionalKey)))

/** The cells of the tier table that an operator replaces. */
export const TierOverrides = Schema.Struct(Records.map(defaultLimits.tiers, () => SomeFigures))

export const tiersWith = (overrides: typeof TierOverrides.Type): Limits["tiers"] =>
  Records.map(defaultLimits.tiers, (defaults, tier) => ({ ...defaults, ...overrides[tier] }))

/** On the internal plane only a use case's input sets a limit. */
const internal: TierLimits = { ...enterprise, pageSize: Number.MAX_SAFE_INTEGER }

/** The caller's row of the tier table. A bundle key has its bundle's row. */
export const limitsOf = ({ kind, audience, bundle }: Caller): Effect.Effect<TierLimits> =>
  CurrentLimits.useSync(({ tiers }) => {
    if (kind === "bundle" && bundle !== undefined) return tiers[bundle.tier]
    return audience === "internal" ? internal : tiers[audience]
  })

/** Applies the operator's multiplier to a rate limit or a search quota. */
export const scaled = (limit: number): Effect.Effect<number> =>
  Effect.map(CurrentLimits, ({ rateMultiplier }) => Math.ceil(limit * rateMultiplier))

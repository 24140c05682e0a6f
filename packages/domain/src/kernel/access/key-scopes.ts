import { Schema } from "effect"
import { lowerTier, reaches, type Tier } from "../shaping/tier.ts"

/** What a key is for. A use case names the categories that it accepts. */
export type KeyCategory = "fetch" | "mcp" | "firewall" | "webhook" | "bundle"

export const KeyScope = Schema.Literals([
  "api_basic",
  "api_power",
  "api_integration",
  "api_unlimited",
  "mcp",
  "firewall",
  "webhook",
  "api_global_intel",
])
export type KeyScope = typeof KeyScope.Type

interface ScopeRules {
  readonly category: KeyCategory
  readonly prefix: string
  /** The lowest tier that may mint it. */
  readonly mintFrom: Tier
  /** The key's own tier; without one it has its owner's. */
  readonly tier?: Tier
}

export const keyScopes: Readonly<Record<KeyScope, ScopeRules>> = {
  api_basic: { category: "fetch", prefix: "svc_api_basic_", mintFrom: "registered", tier: "registered" },
  api_power: { category: "fetch", prefix: "svc_api_power_", mintFrom: "pro", tier: "pro" },
  api_integration: { category: "fetch", prefix: "svc_api_int_", mintFrom: "pro", tier: "pro" },
  api_unlimited: { category: "fetch", prefix: "svc_api_unl_", mintFrom: "enterprise", tier: "enterprise" },
  mcp: { category: "mcp", prefix: "svc_mcp_", mintFrom: "pro", tier: "registered" },
  firewall: { category: "firewall", prefix: "svc_fw_", mintFrom: "registered" },
  webhook: { category: "webhook", prefix: "svc_whk_", mintFrom: "pro" },
  api_global_intel: { category: "bundle", prefix: "svc_gintel_", mintFrom: "registered" },
}

/** Never above the owner's present tier, so that a downgrade reaches keys minted before it. */
export const tierOfKey = (scope: KeyScope, ownerTier: Tier): Tier =>
  lowerTier(keyScopes[scope].tier ?? ownerTier, ownerTier)

export const mintableScopes = (tier: Tier, holdsBundle: boolean): ReadonlyArray<KeyScope> =>
  KeyScope.literals.filter(
    (scope) => reaches(tier, keyScopes[scope].mintFrom) && (holdsBundle || scope !== "api_global_intel"),
  )

export const minKeyDays = 30

export const maxKeyDays = 365

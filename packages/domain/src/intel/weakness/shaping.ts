import { Schema } from "effect"
import type { Call } from "../../kernel/access/use-case.ts"
import type { Audience } from "../../kernel/shaping/tier.ts"

export const tieredAnalysis = "enable_cwe_owasp_threat_tiered_api"

/** A signed-in global admin gets the enterprise view, whatever the account's tier. A key keeps its own tier. */
export const analysisAudience = ({ caller }: Call): Audience =>
  caller.kind === "session" && caller.member?.role === "global_admin" ? "enterprise" : caller.audience

/** Until tiering is switched on, every public caller gets the enterprise view. */
export const tieredAudience = (call: Call): Audience =>
  call.flags.has(tieredAnalysis) || call.caller.audience === "internal" ? analysisAudience(call) : "enterprise"

export type AccessMode = "NONE" | "BANDS" | "PERCENT_ONLY" | "FULL"

const accessModes: Readonly<Record<Audience, AccessMode>> = {
  anonymous: "NONE",
  free: "NONE",
  registered: "NONE",
  pro: "BANDS",
  enterprise: "PERCENT_ONLY",
  internal: "FULL",
}

export const accessModeOf = (audience: Audience): AccessMode => accessModes[audience] ?? "NONE"

/**
 * Decided in code, because higher tiers get percentages in place of bands, and an annotation can give a field only a
 * lowest tier.
 */
export const showsBands = (mode: AccessMode): boolean => mode === "BANDS" || mode === "FULL"

export const rounded = (value: number, decimals: number): number => Number(value.toFixed(decimals))

export const percentage = (part: number, whole: number, decimals = 2): number =>
  whole === 0 ? 0 : rounded((100 * part) / whole, decimals)

export const Band = Schema.Literals(["high", "medium", "low"])
export type Band = typeof Band.Type

export const bandOf = (value: number, mediumFrom: number, highFrom: number): Band =>
  value >= highFrom ? "high" : value >= mediumFrom ? "medium" : "low"

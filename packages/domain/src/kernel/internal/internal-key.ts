import { Schema } from "effect"

export const internalKeyPrefix = "svc_int_"

export const companionPrefix = "svc_intt_"

/** Lowest first. */
export const ExportTier = Schema.Literals(["base", "premium"])
export type ExportTier = typeof ExportTier.Type

/** What a caller on the internal plane holds. It has no user, and so no role. */
export interface InternalKey {
  readonly id: string
  readonly orgId: string | null
  readonly exportTier: ExportTier
  /** Who generated it. Null for the operator's keys and the shared one. */
  readonly adminId: string | null
  /** Changes when the key is revoked or replaced, which ends its session tokens. */
  readonly epoch: number
  readonly ips: ReadonlyArray<string>
  readonly domains: ReadonlyArray<string>
}

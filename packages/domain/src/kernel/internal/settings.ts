import { Context, type Redacted } from "effect"
import { type Allowlists, unrestricted } from "./address-allowlist.ts"

export interface InternalSettings {
  /** While there is one, it is the plane's only key. */
  readonly sharedKey: Redacted.Redacted | undefined
  /** Refuses the keys that have no companion token, as bundle keys have none. */
  readonly requirePairedToken: boolean
  readonly system: Allowlists
  /** As the operator wrote it. */
  readonly rawMode: string
  readonly trustedProxyHops: number
  readonly sessionSeconds: number
  readonly perMinute: number
  readonly perHour: number
}

export const defaultInternalSettings: InternalSettings = {
  sharedKey: undefined,
  requirePairedToken: false,
  system: unrestricted,
  rawMode: "enforce",
  trustedProxyHops: 0,
  sessionSeconds: 900,
  perMinute: 100,
  perHour: 1000,
}

export const InternalSettings = Context.Reference<InternalSettings>("glacis/kernel/Settings", {
  defaultValue: () => defaultInternalSettings,
})

/** A misspelt mode must not open the plane. */
export const modeOf = ({ rawMode }: InternalSettings): "enforce" | "monitor" =>
  rawMode.trim().toLowerCase() === "monitor" ? "monitor" : "enforce"

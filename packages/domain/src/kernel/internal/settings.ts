import { Context, type Redacted } from "effect"
import { type Allowlists, unrestricted } from "./address-allowlist.ts"

export interface InternalSettings {
  /** When this is set, it is the only key that the internal plane accepts. */
  readonly sharedKey: Redacted.Redacted | undefined
  /** Refuses every key that has no companion token, which includes all bundle keys. */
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

/** Anything but "monitor" enforces, so that a misspelt mode does not open the plane. */
export const modeOf = ({ rawMode }: InternalSettings): "enforce" | "monitor" =>
  rawMode.trim().toLowerCase() === "monitor" ? "monitor" : "enforce"

import type { SlackGrant } from "@glacis/domain/notifications/target"
import type { Redacted } from "effect"
import type { Allowance } from "../web/address-guard.ts"

export interface SlackSettings {
  readonly apiUrl: string | undefined
  readonly botToken: Redacted.Redacted | undefined
  readonly signingSecret: Redacted.Redacted | undefined
  readonly grants: ReadonlyArray<SlackGrant>
}

export interface NotificationSettings {
  readonly offline: boolean
  readonly userAgent: string
  readonly allowances: ReadonlyArray<Allowance>
  readonly slack: SlackSettings
  readonly smtp: { readonly url: Redacted.Redacted; readonly from: string } | undefined
}

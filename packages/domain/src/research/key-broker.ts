import { Context, type Effect, type Redacted, Schema } from "effect"
import type { BadUpstream, Unavailable } from "../kernel/errors.ts"

export const Platform = Schema.Literals(["intel", "firewall", "research"])

export const Vendor = Schema.Literals(["anthropic", "openai", "google"])
export type Vendor = typeof Vendor.Type

/** A tenant has one key for each platform and vendor. */
export interface KeySlot {
  readonly platform: typeof Platform.Type
  readonly vendor: Vendor
}

export interface ModelKey extends KeySlot {
  readonly displayName: string
  readonly secret: Redacted.Redacted
  /** Null for the server's choice. */
  readonly model: string | null
  /** The user who registered it, if that is known. */
  readonly addedBy: string | null
}

export type BrokerError = Unavailable | BadUpstream

/** Keeps the tenants' keys for model vendors. */
export class KeyBroker extends Context.Service<
  KeyBroker,
  {
    /** Replaces what the slots held. */
    put(orgId: string, keys: ReadonlyArray<ModelKey>): Effect.Effect<void, BrokerError>
    /** Gives false when the slot was empty. */
    revoke(orgId: string, slot: KeySlot): Effect.Effect<boolean, BrokerError>
    list(orgId: string): Effect.Effect<ReadonlyArray<ModelKey>, BrokerError>
    /** Keeps the broker's own credential from expiring, for as long as it runs. */
    readonly keepAccess: Effect.Effect<void>
  }
>()("glacis/research/KeyBroker") {}

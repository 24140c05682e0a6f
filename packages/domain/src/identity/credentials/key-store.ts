import { Context, type Effect, Schema } from "effect"
import { BundleTier } from "../../kernel/access/bundle.ts"
import type { Member } from "../../kernel/access/caller.ts"
import type { KeyScope } from "../../kernel/access/key-scopes.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export interface NewKey {
  readonly userId: string
  readonly name: string
  readonly scope: KeyScope
  readonly prefix: string
  readonly digest: string
  readonly expiresAt: number
  /** A bundle key's stamp. */
  readonly bundleTier: BundleTier | null
  /** The key uses up the single issuance that the registered tier grants. */
  readonly usesIssuance: boolean
}

export interface KeyCounts {
  /** Bundle keys and platform keys are capped apart: this counts those of the new key's kind. */
  readonly activeKeys: number
  readonly issuedOnce: boolean
  /** The seats of the organisation's bundle that are not taken by other users' keys. Null without a cap. */
  readonly freeBundleSeats: number | null
}

export interface LiveKey {
  readonly id: string
  readonly scope: KeyScope
  readonly expiresAt: number
  readonly bundleTier: BundleTier | null
  readonly owner: Member
}

export const KeyView = OpenStruct({
  id: Schema.String,
  user_id: Schema.String,
  name: Schema.String,
  prefix: Schema.String,
  scope: Schema.String,
  global_intel_tier: Schema.NullOr(BundleTier),
  status: Schema.Literals(["active", "expired", "revoked"]),
  created_at: Instant,
  expires_at: Instant,
  last_used_at: Schema.NullOr(Instant),
  revoked_at: Schema.NullOr(Instant),
})
export type KeyView = typeof KeyView.Type

export interface KeyFilter {
  readonly orgId?: string | undefined
  readonly userId?: string | undefined
  readonly includeRevoked: boolean
}

export class KeyStore extends Context.Service<
  KeyStore,
  {
    /** Runs `permit` and stores the key under one lock, so that racing calls cannot pass a cap. */
    create<E>(
      key: NewKey,
      permit: (holdings: KeyCounts) => Effect.Effect<void, E>,
    ): Effect.Effect<string, E | Unavailable>
    /** Finds unrevoked keys of enabled users. */
    findByDigest(digest: string): Effect.Effect<LiveKey | undefined, Unavailable>
    /** Exact to a minute, which spares a busy key a write for each call. */
    markUsed(id: string): Effect.Effect<void, Unavailable>
    find(id: string): Effect.Effect<KeyView | undefined, Unavailable>
    list(filter: KeyFilter, page: PageRequest): Effect.Effect<Page<KeyView>, Unavailable>
    revoke(id: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/identity/KeyStore") {}

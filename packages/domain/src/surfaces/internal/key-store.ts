import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import { ExportTier, type InternalKey } from "../../kernel/internal/internal-key.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const InternalKeyView = OpenStruct({
  id: Schema.String,
  name: Schema.String,
  prefix: Schema.String,
  status: Schema.Literals(["active", "revoked"]),
  org_id: Schema.NullOr(Schema.String),
  export_tier: ExportTier,
  ip_allowlist: Schema.Array(Schema.String),
  domain_allowlist: Schema.Array(Schema.String),
  created_by: Schema.NullOr(Schema.String),
  created_at: Instant,
  last_used_at: Schema.NullOr(Instant),
  revoked_at: Schema.NullOr(Instant),
})
export type InternalKeyView = typeof InternalKeyView.Type

export interface StoredKey extends InternalKey {
  readonly companionDigest: string | null
}

export interface NewInternalKey extends Omit<StoredKey, "id" | "epoch"> {
  readonly name: string
  readonly prefix: string
  readonly digest: string
}

export class InternalKeyStore extends Context.Service<
  InternalKeyStore,
  {
    /** Gives its id. */
    create(key: NewInternalKey): Effect.Effect<string, Unavailable>
    /** Finds no revoked key. */
    findLive(by: "id" | "digest", value: string): Effect.Effect<StoredKey | undefined, Unavailable>
    readonly anyLive: Effect.Effect<boolean, Unavailable>
    markUsed(id: string): Effect.Effect<void, Unavailable>
    find(id: string): Effect.Effect<InternalKeyView | undefined, Unavailable>
    list(page: PageRequest): Effect.Effect<Page<InternalKeyView>, Unavailable>
    revoke(id: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/surfaces/KeyStore") {}

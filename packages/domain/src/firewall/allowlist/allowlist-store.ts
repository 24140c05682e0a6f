import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Scope } from "../../policy/cascade.ts"
import type { EntryDraft, KeptEntry, ScopeKey, StoredEntry } from "./entry.ts"

export interface AllowlistWriter {
  /** The unexpired entries of one scope. */
  count(scope: ScopeKey): Effect.Effect<number, Unavailable>
  /** All or none, under a savepoint: a failure undoes nothing else. Gives the entries in their order. */
  insert(entries: ReadonlyArray<EntryDraft>, userId: string): Effect.Effect<ReadonlyArray<StoredEntry>, Unavailable>
  /** The entries whose name is one of these, letter case and punctuation aside. */
  named(names: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<EntryDraft>, Unavailable>
  /** Gives false when the entry is already gone. The requests that the entry had granted are marked as revoked. */
  remove(entryId: string, userId: string, reason: string | null): Effect.Effect<boolean, Unavailable>
  removeAllows(scope: ScopeKey): Effect.Effect<void, Unavailable>
}

export interface EntryFilter {
  readonly scope?: Scope
  readonly scope_ref?: string
  readonly package_name?: string
  readonly ids?: ReadonlyArray<string>
}

export class AllowlistStore extends Context.Service<
  AllowlistStore,
  {
    /**
     * One transaction, or a part of the caller's, in which no one else writes to the tenant's allowlist.
     * It bumps the version of each scope that was written to, once. Entries are added through `writeEntries` alone.
     */
    writing<A, E, R>(
      orgId: string,
      use: (writer: AllowlistWriter) => Effect.Effect<A, E, R>,
    ): Effect.Effect<A, E | Unavailable, R>
    find(entryId: string): Effect.Effect<(KeptEntry & { readonly org_id: string }) | undefined, Unavailable>
    /** Newest first, expired ones too. */
    list(orgId: string, query: EntryFilter & PageRequest): Effect.Effect<Page<KeptEntry>, Unavailable>
    /** Oldest first, expired ones too. */
    all(orgId: string): Effect.Effect<ReadonlyArray<KeptEntry>, Unavailable>
    /** The SHA-256 of the scopes and their versions, whatever their order. */
    versionHash(orgId: string, scopes: ReadonlyArray<ScopeKey>): Effect.Effect<string, Unavailable>
    readonly storedPosture: Effect.Effect<string | undefined, Unavailable>
    storePosture(posture: string): Effect.Effect<void, Unavailable>
  }
>()("glacis/firewall/AllowlistStore") {}

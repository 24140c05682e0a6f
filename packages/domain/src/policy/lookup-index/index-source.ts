import { Context, type Effect, type Stream } from "effect"
import type { Organization } from "../../identity/accounts/account-store.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { IndexHead, IndexPart, IndexRecord } from "./records.ts"

export type IndexedOrganization = Organization & { readonly isDefault: boolean }

/** The stored data as the records of a lookup index. It reads past every cache, in short statements. */
export class IndexSource extends Context.Service<
  IndexSource,
  {
    readonly head: Effect.Effect<IndexHead, Unavailable>
    /** Oldest first. */
    readonly organizations: Effect.Effect<ReadonlyArray<IndexedOrganization>, Unavailable>
    records(part: IndexPart): Stream.Stream<IndexRecord, Unavailable>
    /** One record for each key, which is null where nothing is stored. */
    recordsOf(part: IndexPart, keys: ReadonlyArray<string>): Stream.Stream<IndexRecord, Unavailable>
  }
>()("glacis/policy/IndexSource") {}

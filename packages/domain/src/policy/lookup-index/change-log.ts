import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { IndexPart } from "./records.ts"

/** A tenant's policy and the age of the sources are small, and are read whole. */
export type LoggedPart = Exclude<IndexPart, "tenants">

export interface Changes {
  /** Where to go on from. */
  readonly cursor: string
  /** Later changes are waiting. */
  readonly more: boolean
  /**
   * The keys of the records that were written or removed, each once. A change of a CVE's score or exploitation is
   * listed under `signals` alone, and concerns every package whose advisories name that CVE.
   */
  readonly changed: Readonly<Record<LoggedPart, ReadonlyArray<string>>>
}

/**
 * Says which packages may have another verdict than before. An entry is committed with its write, and a reader that
 * follows its cursors misses none, whichever replica wrote it.
 */
export class ChangeLog extends Context.Service<
  ChangeLog,
  {
    /** Take it before reading the records, so that a write in between is seen again rather than missed. */
    readonly latest: Effect.Effect<string, Unavailable>
    /**
     * Stops at the first write that takes it to `maxKeys`. Undefined when anything may have changed: the cursor is
     * past retention or from a history that a restore undid, or a feed replaced most of its records.
     */
    after(cursor: string, maxKeys: number): Effect.Effect<Changes | undefined, Unavailable>
  }
>()("glacis/policy/ChangeLog") {}

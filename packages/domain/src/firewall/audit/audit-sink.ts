import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { AuditEntry } from "./audit-log.ts"

/** Where audit entries go. */
export class AuditSink extends Context.Service<
  AuditSink,
  {
    /** Returns once the entries are on disk. A verdict is not given if this fails. */
    append(entries: ReadonlyArray<AuditEntry>): Effect.Effect<void, Unavailable>
  }
>()("glacis/firewall/AuditSink") {}

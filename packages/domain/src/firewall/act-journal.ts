import { Context, type Effect } from "effect"
import type { FlagName } from "../kernel/access/flags.ts"
import type { Unavailable } from "../kernel/errors.ts"
import type { CallContext, Decided } from "../notifications/alerts.ts"

/** The verdicts of one call that are still to be acted on, as plain data. A later release must be able to read it. */
export interface DeferredActs extends Omit<CallContext, "flags"> {
  /** In epoch milliseconds. */
  readonly at: number
  readonly flags: ReadonlyArray<FlagName>
  readonly verdicts: ReadonlyArray<Decided>
}

/**
 * Set where verdicts are given without the database. It returns once the acts are on disk, and the database carries them
 * out when it next runs. Only then is it known which approvals and alerts are new.
 */
export const ActJournal = Context.Reference<((acts: DeferredActs) => Effect.Effect<void, Unavailable>) | undefined>(
  "glacis/firewall/ActJournal",
  { defaultValue: () => undefined },
)

import type { SyncObserver } from "@glacis/domain/sync/run-plan"
import { Effect } from "effect"
import { notify } from "../terminal/output.ts"
import { clearProgress, progressOf } from "../terminal/progress.ts"

/** Shows a sync's progress, and clears that line before anything else is printed. */
export const inTerminal = (onReport: NonNullable<SyncObserver["onReport"]> = () => Effect.void): SyncObserver => ({
  progressOf,
  onWaiting: (name) => notify(`waiting for another sync of ${name}`),
  onReport: (report) => Effect.andThen(Effect.sync(clearProgress), onReport(report)),
})

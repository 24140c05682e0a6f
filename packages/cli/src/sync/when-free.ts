import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { SyncReport } from "@glacis/domain/sync/run-sync"
import { Effect } from "effect"
import { notify } from "../terminal/output.ts"
import { clearProgress } from "../terminal/progress.ts"

/** Waits its turn when another process has the source, as a running server may. */
export const whenFree = Effect.fnUntraced(function* <R>(
  name: string,
  attempt: Effect.Effect<SyncReport | "busy" | "current" | undefined, Unavailable, R>,
) {
  for (let waited = false; ; waited = true) {
    const outcome = (yield* attempt) ?? "busy"
    clearProgress()
    if (outcome !== "busy") return outcome
    if (!waited) yield* notify(`waiting for another sync of ${name}`)
    yield* Effect.sleep("500 millis")
  }
})

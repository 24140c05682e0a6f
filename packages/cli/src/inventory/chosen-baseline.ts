import { readBaseline } from "@glacis/adapters-formats/inventory/reports/read-baseline"
import { CommandFailed } from "@glacis/library/command-failed"
import { baselineAtRef, type ScannedProject } from "@glacis/library/inventory/git/baseline-at-ref"
import { readBytes } from "@glacis/library/inventory/read-files"
import { Effect, Option } from "effect"
import { notify } from "../terminal/output.ts"
import type { ScanOptions } from "./scan-flags.ts"

/** Reads the baseline that `--baseline` or `--baseline-ref` names. */
export const chosenBaseline = Effect.fnUntraced(function* (options: ScanOptions, project: ScannedProject) {
  const [path, ref] = [Option.getOrUndefined(options.baseline), Option.getOrUndefined(options.baselineRef)]
  if (ref === undefined)
    return path === undefined ? undefined : yield* readBaseline({ path, bytes: yield* readBytes(path) })
  if (path !== undefined) return yield* new CommandFailed({ detail: "Give --baseline or --baseline-ref, not both" })
  const baseline = yield* baselineAtRef(ref, project)
  for (const { reason } of baseline.broken) yield* notify(`warning: at ${ref}, ${reason}. So that file excuses nothing`)
  return baseline
})

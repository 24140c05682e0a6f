import { toFixJson } from "@glacis/adapters-formats/inventory/fix/fix-json"
import { leaveOuterRun } from "@glacis/adapters-installers/launch/nested"
import type { FixReport } from "@glacis/domain/inventory/fix/fix-report"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { exitCodeOf, exitCodes, requestsOf } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { compromiseAdvice } from "@glacis/domain/policy/advice"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { fixProjects } from "@glacis/library/inventory/fix/fix-projects"
import { readSettings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { openBackend } from "../../backend/open-backend.ts"
import { evaluateAll } from "../../firewall/evaluate-all.ts"
import { refreshFor } from "../../sync/refresh.ts"
import { exitWith, notify, print, printJson } from "../../terminal/output.ts"
import { clearProgress, progressOf } from "../../terminal/progress.ts"
import { gapWarnings } from "../gap-text.ts"
import type { FixCommandOptions } from "./fix-flags.ts"
import { fixText } from "./fix-text.ts"

const conclude = Effect.fnUntraced(function* (report: FixReport, options: FixCommandOptions) {
  const { changes, remaining, gaps, broken, failure, byHand } = report
  for (const warning of gapWarnings(gaps)) yield* notify(`warning: ${warning}`)
  for (const { reason } of broken) yield* notify(`error: ${reason}`)
  if ([...changes.flatMap(({ clears }) => clears), ...remaining].some(({ malware }) => malware))
    yield* notify(`Malware was found. ${compromiseAdvice}`)
  if (failure !== undefined)
    for (const line of [...`error: ${failure}`.split("\n"), "Every file is as it was."]) yield* notify(line)
  const isLeftUndone = failure !== undefined || (byHand.length > 0 && !options.dryRun)
  const code = isLeftUndone
    ? exitCodes.couldNotRun
    : exitCodeOf({ results: [], gaps, broken }, { ...options, failOn: [] })
  if (code === exitCodes.notConclusive)
    yield* notify(
      "Not conclusive: not all was checked, so there may be more findings. `glacis scan` says what is missing.",
    )
  yield* exitWith(code)
})

export const fix = Effect.fnUntraced(function* (options: FixCommandOptions) {
  leaveOuterRun(process.env)
  const settings = yield* readSettings(process.env, options)
  const read = readProjects(options.paths.length === 0 ? ["."] : options.paths, options)
  const inventory = yield* read
  const backend = yield* openBackend({ ...options, extended: true, judging: requestsOf(inventory) })
  yield* backend.ifLocal(refreshFor(requestsOf(inventory)))
  const scan = (inventory: Inventory) =>
    Effect.map(evaluateAll(backend, inventory, false, "look"), ({ report }) => ({ inventory, report }))
  const show = progressOf("Fixing")
  const report = yield* fixProjects(backend, yield* scan(inventory), {
    ...options,
    settings,
    scanAgain: Effect.flatMap(read, scan),
    onProgress: (file, releases) => show(`${file}: ${plural(releases, "release")} weighed`, null),
    onCommand: (file, program) => show(`${file}: running ${program}`, null),
  }).pipe(Effect.ensuring(Effect.sync(clearProgress)))
  yield* options.json ? printJson(toFixJson(report)) : print(fixText(report, options.dryRun))
  yield* conclude(report, options)
}, Effect.scoped)

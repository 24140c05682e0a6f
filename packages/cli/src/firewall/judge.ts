import { admitsException } from "@glacis/domain/firewall/exceptions/admits-exception"
import { scopeToRequest } from "@glacis/domain/firewall/exceptions/exception-command"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import { exitCodeOf, exitCodes, requestsOf, type Strictness, toScanReport } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { compromiseAdvice, isBlockedMalware } from "@glacis/domain/policy/advice"
import type { TargetKind } from "@glacis/domain/policy/facts/facts"
import type { Purpose } from "@glacis/library/inventory/judge-inventory"
import { Effect, type Scope } from "effect"
import { Flag } from "effect/cli"
import { switchFlag } from "../backend/flags.ts"
import { type BackendError, type BackendOptions, openBackend } from "../backend/open-backend.ts"
import { gapWarnings, inconclusiveText } from "../inventory/gap-text.ts"
import { exitWith, notify } from "../terminal/output.ts"
import { evaluateAll } from "./evaluate-all.ts"
import { exceptionCommand, type Judgement } from "./verdict.ts"

export const strictnessFlags = {
  failOn: Flag.Literals("fail-on", ["block", "warn", "unchecked"]).pipe(
    Flag.withDescription("Also exit with 1 on this; may be repeated"),
    Flag.atLeast(0),
  ),
  allowStale: switchFlag("allow-stale", "Exit with 0, not 3, on sample data or stale data"),
  allowUnchecked: switchFlag("allow-unchecked", "Exit with 0, not 3, when some dependencies could not be checked"),
  failOpen: switchFlag("fail-open", "When the server is down, list its packages as unchecked instead of failing"),
}

export const judge = Effect.fnUntraced(function* (
  inventory: Inventory,
  options: BackendOptions & { readonly failOpen?: boolean },
  purpose?: Purpose,
): Effect.fn.Return<Judgement, BackendError, Scope.Scope> {
  const requests = requestsOf(inventory)
  if (requests.length === 0) return toScanReport(inventory, [])
  const backend = yield* openBackend({ ...options, extended: true, judging: requests })
  const loadRefresh = Effect.promise(() => import("../sync/refresh.ts"))
  yield* backend.ifLocal(Effect.flatMap(loadRefresh, ({ refreshFor }) => refreshFor(requests)))
  const { report, evaluations, outage } = yield* evaluateAll(backend, inventory, options.failOpen, purpose)
  const skipped = report.unchecked.filter(({ gap }) => gap === "no_verdict").length
  if (outage !== undefined)
    yield* notify(`warning: failing open, with ${plural(skipped, "package")} not checked. ${outage}`)
  return { ...report, exceptionScope: scopeToRequest(evaluations[0]?.exception_for, backend.server !== undefined) }
}, Effect.scoped)

const shownCommands = 10

/** Warns about the data behind a report, says how to ask for what it refuses, and sets the exit code. */
export const conclude = Effect.fnUntraced(function* (report: Judgement, strictness: Strictness, kind?: TargetKind) {
  for (const warning of gapWarnings(report.gaps)) yield* notify(`warning: ${warning}`)
  for (const { reason } of report.broken) yield* notify(`error: ${reason}`)
  if (report.results.some(isBlockedMalware)) yield* notify(`Malware was found. ${compromiseAdvice}`)
  const refused = report.results.filter((result) => admitsException(result) && !result.in_baseline)
  if (refused.length > 0) yield* notify("To ask for an exception:")
  const ofKind = kind === undefined ? "" : ` --kind ${kind}`
  for (const result of refused.slice(0, shownCommands))
    yield* notify(`  ${exceptionCommand(result, report.exceptionScope)}${ofKind}`)
  if (refused.length > shownCommands) yield* notify(`  and likewise for ${refused.length - shownCommands} more`)
  const exitCode = exitCodeOf(report, strictness)
  if (exitCode === exitCodes.notConclusive) yield* notify(inconclusiveText(report.gaps, strictness))
  yield* exitWith(exitCode)
})

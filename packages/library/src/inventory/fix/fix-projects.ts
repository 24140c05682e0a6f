import { type FixReport, toFixReport } from "@glacis/domain/inventory/fix/fix-report"
import { outcomeOf, snapshotOf, whyWorse } from "@glacis/domain/inventory/fix/outcome"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import type { ScanReport } from "@glacis/domain/inventory/scan"
import { Effect, Result } from "effect"
import type { Backend } from "../../backend/backend.ts"
import { CommandFailed } from "../../command-failed.ts"
import { type ApplyOptions, applyFix, filesOf } from "./apply-fix.ts"
import { type PlannedFix, type PlanOptions, planFixes } from "./plan-fixes.ts"
import { allOrNothing } from "./project-files.ts"

export interface Scan {
  readonly inventory: Inventory
  readonly report: ScanReport
}

export interface FixOptions<E> extends PlanOptions, ApplyOptions {
  readonly dryRun: boolean
  readonly scanAgain: Effect.Effect<Scan, E>
}

/** Plans, applies and checks. After a failure or a worse result, all projects are as they were. */
export const fixProjects = Effect.fnUntraced(function* <E extends { readonly detail: string }>(
  backend: Backend,
  { inventory, report }: Scan,
  options: FixOptions<E>,
) {
  const planned = yield* planFixes(backend, inventory, report, options)
  const asPlanned = ({ target, plan }: PlannedFix) => ({ ...target, outcome: plan })
  if (options.dryRun) return toFixReport(report, planned.map(asPlanned), "planned")

  const applicable = planned.filter(({ target, plan }) => target.obstacle === undefined && plan.changes.length > 0)
  const applyAll = Effect.gen(function* () {
    for (const each of applicable) yield* applyFix(backend, each, options)
    const after = applicable.length === 0 ? report : (yield* options.scanAgain).report
    const projects = yield* Effect.forEach(planned, (each) => {
      const { target, plan, before } = each
      if (!applicable.includes(each)) return Effect.succeed(asPlanned(each))
      const snapshot = snapshotOf(after, target.scanned)
      const worse = whyWorse(before, snapshot)
      return worse === undefined
        ? Effect.succeed({ ...target, outcome: outcomeOf(plan, before, snapshot) })
        : Effect.fail(new CommandFailed({ detail: `The change to ${target.project.file} was taken back: ${worse}` }))
    })
    return toFixReport(after, projects, "applied")
  })
  const applied = yield* Effect.result(allOrNothing(applicable.flatMap(filesOf), applyAll))
  if (Result.isSuccess(applied)) return applied.success
  const undone = planned.map(asPlanned).map((each) => ({ ...each, obstacle: each.obstacle ?? "the run failed" }))
  const { failure } = applied
  const detail = "detail" in failure ? failure.detail : String(failure)
  return { ...toFixReport(report, undone, "applied"), failure: detail } satisfies FixReport
})

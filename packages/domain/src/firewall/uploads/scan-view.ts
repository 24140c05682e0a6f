import { Schema, Struct } from "effect"
import { ReportGap } from "../../inventory/report-gaps.ts"
import { exitCodeOf, exitCodes, knownVerdict, type ScanReport } from "../../inventory/scan.ts"
import { abridged, toDoList } from "../../inventory/to-do/to-do-list.ts"
import { ToDoList } from "../../inventory/to-do/to-do-view.ts"
import { withPaths } from "../../inventory/to-do/with-paths.ts"
import { extended, OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { Action } from "../../policy/action.ts"
import { EvaluationResult } from "../../policy/evaluation-result.ts"
import { kindOfGap } from "../../policy/gaps/gaps.ts"

const Strings = Schema.Array(Schema.String)

export const ScannedPackage = Schema.Struct({
  ...EvaluationResult.fields,
  ...open({ files: Strings, notes: Schema.optionalKey(Strings) }),
  // Optional, because a stored report may lack them.
  ...extended({
    direct: Schema.optionalKey(Schema.NullOr(Schema.Boolean)),
    dev: Schema.optionalKey(Schema.NullOr(Schema.Boolean)),
    via: Schema.optionalKey(Strings),
    locations: Schema.optionalKey(Schema.Array(OpenStruct({ file: Schema.String, line: Schema.NullOr(Schema.Int) }))),
  }),
}).annotate({
  identifier: "ScannedPackage",
})

const UncheckedList = Schema.Array(OpenStruct({ name: Schema.String, file: Schema.String, reason: Schema.String }))

const outcome = open({
  status: Schema.Literals(["passed", "blocked", "needs_approval", "not_conclusive", "stale_data"]),
  summary: Schema.Struct({
    ...open({
      total_packages: Schema.Int,
      blocked: Schema.Int,
      /** Packages that are held for approval count here too. */
      warned: Schema.Int,
      clean: Schema.Int,
      unchecked: Schema.Int,
    }),
    ...extended({ require_approval: Schema.Int, sample_data: Schema.Boolean, stale_ecosystems: Strings }),
  }),
  blocked_packages: Schema.Array(ScannedPackage),
  warnings: Schema.Array(ScannedPackage),
  exit_code: Schema.Int,
})

const address = open({ scan_id: Schema.String, report_url: Schema.String })

const Gaps = Schema.Array(ReportGap)

export const ScanReply = Schema.Struct({
  ...address,
  ...outcome,
  ...extended({ unchecked: UncheckedList, gaps: Gaps }),
})

const ScanOrigin = Schema.Struct({
  ...open({ source: Schema.String, event_type: Schema.String, repository: Schema.String, ref: Schema.String }),
  ...extended({ commit: Schema.String, run_url: Schema.String }),
})

export type ScanOrigin = typeof ScanOrigin.Type

const StoredScan = Schema.Struct({
  ...ScanOrigin.fields,
  ...outcome,
  ...open({
    created_at: Instant,
    unchecked: UncheckedList,
    gaps: Schema.optionalKey(Gaps),
    gap_count: Schema.optionalKey(Schema.Int),
  }),
  ...extended({ to_do: ToDoList }),
})
export type StoredScan = typeof StoredScan.Type

export const ScanView = Schema.Struct({
  ...address,
  ...StoredScan.fields,
  ...extended({
    /** The user whose allowlists applied, and whom an exception has to reach. */
    scanned_by: Schema.NullOr(Schema.String),
  }),
})

export const ScanHeading = Schema.Struct(
  Struct.omit(ScanView.fields, [
    "report_url",
    "scanned_by",
    "blocked_packages",
    "warnings",
    "unchecked",
    "gaps",
    "to_do",
  ]),
)
export type ScanHeading = typeof ScanHeading.Type

/** The gaps that the caller accepts. */
export interface Allowances {
  readonly allowStale: boolean
  readonly allowUnchecked: boolean
}

const statusOf = ({ gaps }: ScanReport, exitCode: number, { allowUnchecked }: Allowances): StoredScan["status"] => {
  if (exitCode === exitCodes.passed) return "passed"
  if (exitCode === exitCodes.blocked) return "blocked"
  if (exitCode === exitCodes.needsApproval) return "needs_approval"
  const isUnchecked = !allowUnchecked && gaps.some((gap) => kindOfGap(gap) === "unchecked")
  return isUnchecked || exitCode === exitCodes.couldNotRun ? "not_conclusive" : "stale_data"
}

const mostToDos = 100
const mostInGroup = 10

export const toStoredScan = (
  report: ScanReport,
  origin: ScanOrigin,
  createdAt: string,
  allowed: Allowances,
): StoredScan => {
  const { results, summary, unchecked, gaps } = report
  const exitCode = exitCodeOf(report, { failOn: [], ...allowed })
  const withAction = (...actions: ReadonlyArray<Action>) =>
    results.filter((result) => actions.includes(knownVerdict(result).action))
  return {
    ...origin,
    created_at: createdAt,
    status: statusOf(report, exitCode, allowed),
    exit_code: exitCode,
    summary: { ...summary, warned: summary.warned + summary.require_approval },
    blocked_packages: withAction("block"),
    warnings: withAction("warn", "require_approval"),
    unchecked,
    gaps,
    gap_count: gaps.length,
    to_do: withPaths(abridged(toDoList(report), mostToDos, mostInGroup), report.graphs),
  }
}

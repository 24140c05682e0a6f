import type { ScanReport, ScanResult } from "../scan.ts"
import { toDoList } from "./to-do-list.ts"
import type { ToDoList } from "./to-do-view.ts"

export interface ListsByBaseline {
  /** What the baseline lacks. Without a baseline, everything. */
  readonly first: ToDoList
  /** What the baseline has and cannot excuse, and under `baseline` what it does excuse. */
  readonly earlier: ToDoList
}

/** Splits the to-do list, so that a new warning comes before an old block. */
export const toDoListsByBaseline = (report: Pick<ScanReport, "results" | "graphs" | "summary">): ListsByBaseline => {
  const isEarlier = (result: ScanResult): boolean => result.new === false || result.in_baseline === true
  const earlier = toDoList({ ...report, results: report.results.filter(isEarlier) })
  // The earlier results stay in, as excused, since one of them may be the direct dependency that brings a new one.
  const results = report.results.map((result) => (isEarlier(result) ? { ...result, in_baseline: true } : result))
  return { first: { ...toDoList({ ...report, results }), baseline: [] }, earlier }
}

import { tablesOf } from "../cwe-table.ts"
import type { Analysis } from "./analysis.ts"
import { type Reports, reportsOf } from "./analysis-reports.ts"

/** An analysis with what follows from it, compiled once after a sync and read by many calls. */
export interface CompiledAnalysis extends Analysis {
  readonly reports: Reports
  readonly table: ReturnType<typeof tablesOf>
}

export const compileAnalysis = (analysis: Analysis): CompiledAnalysis => ({
  ...analysis,
  reports: reportsOf(analysis),
  table: tablesOf(analysis),
})

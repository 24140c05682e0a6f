import type { CweIndex } from "../cwe-index.ts"
import type { CweStatistics } from "../statistics.ts"

/** The catalogue, and the counts over it. */
export interface Analysis {
  readonly index: CweIndex
  readonly statistics: CweStatistics
}

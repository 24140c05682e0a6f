import { liesOutsideFiles, type ReportGap } from "@glacis/domain/inventory/report-gaps"
import type { Strictness } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"

/** One line for each gap of the feeds or a registry, however many packages it touches. */
export const gapWarnings = (gaps: ReadonlyArray<ReportGap>): ReadonlyArray<string> =>
  gaps
    .filter(liesOutsideFiles)
    .map(({ reason, count, remedy = "" }) => `${reason} (${plural(count, "package")}). ${remedy}`.trim())

/** Says why the exit code is 3, whichever format the report has. */
export const inconclusiveText = (gaps: ReadonlyArray<ReportGap>, strictness: Strictness): string => {
  const kinds = new Set(gaps.flatMap((gap) => (gap.in_baseline ? [] : [kindOfGap(gap)])))
  const flags = [
    kinds.has("unchecked") && !strictness.allowUnchecked && "--allow-unchecked",
    kinds.has("stale") && !strictness.allowStale && "--allow-stale",
  ].filter(Boolean)
  return `Not conclusive: nothing was refused, but not all was checked. To pass all the same, add ${flags.join(" ")}.`
}

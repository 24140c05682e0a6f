import type { LockfilePass, LockfileRefusal } from "@glacis/domain/firewall/installs/vet-lockfiles"
import { liesOutsideFiles, type ReportGap } from "@glacis/domain/inventory/report-gaps"
import { plural } from "@glacis/domain/kernel/text"
import { describeGap } from "../describe-gap.ts"
import { atMost, summarise } from "./summary.ts"

const shownCauses = 20

export const refusalLines = ({ incidents, entries, gaps, discrepancies }: LockfileRefusal): ReadonlyArray<string> => {
  const causes = [...new Set([...gaps.map(describeGap), ...discrepancies.map(({ reason }) => reason)])]
  const indented = causes.map((cause) => `  ${cause}`)
  return [
    ...summarise(incidents),
    ...entries.flatMap(({ files, notes = [] }) => notes.map((note) => `In ${files[0]}, ${note}.`)),
    ...(causes.length === 0 ? [] : ["glacis: what is locked cannot be vouched for", ...atMost(shownCauses, indented)]),
  ]
}

/** Any other gap is only counted. */
const getsOwnLine = (gap: ReportGap): boolean => liesOutsideFiles(gap) || gap.code === "no_verdict"

const countLine = (amount: number, what: string): ReadonlyArray<string> =>
  amount === 0 ? [] : [`${plural(amount, "locked package")} ${what}; \`glacis scan\` lists them`]

export const warningLines = ({ gaps, tolerated, warned, unconfirmed }: LockfilePass): ReadonlyArray<string> => {
  const unchecked = gaps.reduce((sum, gap) => sum + (getsOwnLine(gap) ? 0 : gap.count), 0)
  const more = unconfirmed.length > 1 ? `, and ${unconfirmed.length - 1} more` : ""
  return [
    ...gaps.filter(getsOwnLine).map((gap) => (gap.code === "no_verdict" ? "failing open: " : "") + describeGap(gap)),
    ...countLine(tolerated, "that the policy refuses"),
    ...countLine(warned, "with a warning"),
    ...countLine(unchecked, "not checked"),
    ...unconfirmed.slice(0, 1).map(({ reason }) => `failing open: ${reason}${more}`),
  ]
}

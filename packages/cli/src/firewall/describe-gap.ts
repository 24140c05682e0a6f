import type { ReportGap } from "@glacis/domain/inventory/report-gaps"
import { plural } from "@glacis/domain/kernel/text"

/** One line for someone who is installing, and has no report to look at. */
export const describeGap = ({ reason, names, count, file, remedy = "" }: ReportGap): string => {
  const subject = count === 1 ? names.join("") : `${names[0]} and ${plural(count - 1, "other package")}`
  return `${subject}${file === undefined ? "" : ` in ${file}`}: ${reason}. ${remedy}`.trim()
}

import { plural } from "../kernel/text.ts"
import { baselineText } from "./baseline.ts"
import type { ScanReport } from "./scan.ts"

/** What is only listed, such as the project's own code, does not count. */
const countGaps = (entries: ScanReport["unchecked"]): number => entries.filter(({ gap }) => gap !== undefined).length

/** A report's figures in one sentence, which holds no text from a feed or a file. */
export const summaryLine = ({ results, unchecked, summary }: ScanReport, fileCount: number): string =>
  `${plural(summary.total_packages, "package")} in ${plural(fileCount, "file")}: ${summary.blocked} blocked, ` +
  `${summary.require_approval} held for approval, ${summary.warned} warned, ${countGaps(unchecked)} not checked; ` +
  (results.every(({ findings }) => findings) ? plural(summary.findings, "finding") : "the server sends no findings") +
  (summary.new === undefined ? "" : `; ${baselineText(summary)}`) +
  (summary.excluded_files > 0 ? `; ${plural(summary.excluded_files, "file")} left out` : "") +
  (summary.dev_left_out ? `; ${plural(summary.dev_left_out, "package")} for development left out` : "") +
  (summary.sample_data ? " (sample data)" : "")

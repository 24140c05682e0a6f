import type { Unchecked } from "@glacis/domain/inventory/inventory"
import { liesOutsideFiles } from "@glacis/domain/inventory/report-gaps"
import { knownVerdict, type ScanReport, type ScanResult } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { isBlockedMalware } from "@glacis/domain/policy/advice"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { reasonOf } from "@glacis/domain/policy/reason"
import { Array as Arrays } from "effect"
import { verdicts } from "../firewall/verdict.ts"
import { printable } from "../terminal/output.ts"
import { type Cell, heading, styled, table } from "../terminal/table.ts"

/** A rule that matched only because data was missing is not shown on the result, since the gap is listed separately. */
const asCounted = (result: ScanResult): ScanResult => ({ ...result, ...knownVerdict(result) })

const isNotable = ({ action, findings = [], notes = [] }: ScanResult): boolean =>
  findings.length > 0 || notes.length > 0 || action !== "allow"

const explain = (result: ScanResult): string => {
  const [worst, ...others] = result.findings ?? []
  const more = others.length > 0 ? `, and ${others.length} more` : ""
  if (worst === undefined || result.decided_by?.kind !== "default") return reasonOf(result) + more
  const rating = worst.cvss === null ? (worst.severity?.toLowerCase() ?? "not scored") : `CVSS ${worst.cvss}`
  return `${worst.id} (${rating}${worst.undetermined ? ", version match undetermined" : ""})${more}`
}

const moveTo = (result: ScanResult): string => {
  const { recommended_version: version, recommended_version_leaves: leaves = [], findings = [] } = result
  if (version) return leaves.length === 0 ? version : `${version} (leaves ${leaves.length})`
  if (isBlockedMalware(result)) return "remove it"
  if (findings.length === 0) return "-"
  // The policy stops the fixed release, or the registry does not offer it.
  return findings.some(({ fixed_version }) => fixed_version) ? "none yet" : "no fix"
}

const toRow = (result: ScanResult, withFile: boolean): ReadonlyArray<Cell> => [
  result.in_baseline ? { text: `${verdicts[result.action].text} (baseline)`, style: "dim" } : verdicts[result.action],
  result.package,
  result.version,
  moveTo(result),
  [explain(result), ...(result.notes ?? [])].join("; "),
  ...(withFile ? [{ text: result.files.join(", "), style: "dim" } as const] : []),
]

const describeGroup = (entries: Arrays.NonEmptyReadonlyArray<Unchecked>, gaps: ScanReport["gaps"]) => {
  const [{ file, reason, inBaseline }] = entries
  const gap = gaps.find((each) => each.file === file && each.reason === reason)
  const names = entries.flatMap(({ name }) => (name === file ? [] : [name]))
  const details = [
    names.join(", "),
    gap?.remedy,
    gap?.ignore_line && `To leave the file out, in .glacisignore: ${gap.ignore_line}`,
  ]
  const advises = gap !== undefined && kindOfGap(gap) === "unchecked" && !inBaseline
  return [
    `  ${printable(`${file}: ${reason}`)}${inBaseline ? " (baseline)" : ""}`,
    ...(advises ? details : details.slice(0, 1)).flatMap((line) => (line ? [`    ${printable(line)}`] : [])),
  ]
}

const listEntries = (title: string, entries: ScanReport["unchecked"], gaps: ScanReport["gaps"]): string | false => {
  const groups = Arrays.groupBy(entries, ({ file, reason, inBaseline }) => `${file}: ${reason} ${inBaseline}`)
  const lines = Object.values(groups).flatMap((entries) => describeGroup(entries, gaps))
  return lines.length > 0 && [styled("bold", title), ...lines].join("\n")
}

/** What is only listed, such as the project's own code, does not count. */
const countGaps = (entries: ScanReport["unchecked"]): number => entries.filter(({ gap }) => gap !== undefined).length

const summaryLine = ({ results, unchecked, summary }: ScanReport, fileCount: number): string =>
  `${plural(summary.total_packages, "package")} in ${plural(fileCount, "file")}: ${summary.blocked} blocked, ` +
  `${summary.require_approval} held for approval, ${summary.warned} warned, ${countGaps(unchecked)} not checked; ` +
  (results.every(({ findings }) => findings) ? plural(summary.findings, "finding") : "the server sends no findings") +
  (summary.excluded_files > 0 ? `; ${plural(summary.excluded_files, "file")} left out` : "") +
  (summary.sample_data ? " (sample data)" : "")

export const scanTable = (report: ScanReport, fileCount: number): string => {
  const rows = report.results
    .map(asCounted)
    .filter(isNotable)
    .map((result) => toRow(result, fileCount > 1))
  // Gaps of the feeds and registries are warnings of the whole command, so they are not listed by file.
  const inFiles = report.unchecked.filter(({ gap }) => gap !== undefined && !liesOutsideFiles({ code: gap }))
  return [
    rows.length > 0 && table([heading("VERDICT", "PACKAGE", "VERSION", "MOVE TO", "REASON"), ...rows]),
    listEntries(
      "Passed over",
      report.unchecked.filter(({ gap }) => gap === undefined),
      report.gaps,
    ),
    listEntries("Not checked", inFiles, report.gaps),
    summaryLine(report, fileCount),
  ]
    .filter(Boolean)
    .join("\n\n")
}

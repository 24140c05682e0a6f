import type { Unchecked } from "@glacis/domain/inventory/inventory"
import { liesOutsideFiles } from "@glacis/domain/inventory/report-gaps"
import type { ScanReport } from "@glacis/domain/inventory/scan"
import { summaryLine } from "@glacis/domain/inventory/summary-line"
import { toDoListsByBaseline } from "@glacis/domain/inventory/to-do/by-baseline"
import { needsAttention } from "@glacis/domain/inventory/to-do/to-do-list"
import type { ToDoList } from "@glacis/domain/inventory/to-do/to-do-view"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { Array as Arrays } from "effect"
import { printable } from "../terminal/output.ts"
import { styled } from "../terminal/table.ts"
import { terminalColumns, wrap } from "../terminal/wrap.ts"
import { everyFinding, type Layout, toDoSections } from "./to-do-text.ts"

const filesShown = 3

/** Entries with one reason, of one file or of the many modules that share it. */
const describeGroup = (entries: Arrays.NonEmptyReadonlyArray<Unchecked>, gaps: ScanReport["gaps"]) => {
  const [{ file, reason, inBaseline }] = entries
  const files = [...new Set(entries.map((entry) => entry.file))]
  const where = files.length === 1 ? file : `${file} and ${files.length - 1} more files`
  const gap = gaps.find((each) => each.file === file && each.reason === reason)
  const names = new Set(entries.flatMap((entry) => (entry.name === entry.file ? [] : [entry.name])))
  const details = [
    [...names].join(", "),
    gap?.remedy,
    gap?.ignore_line &&
      `To leave the ${files.length === 1 ? "" : "first "}file out, in .glacisignore: ${gap.ignore_line}`,
  ]
  const advises = gap !== undefined && kindOfGap(gap) === "unchecked" && !inBaseline
  return [
    `  ${printable(`${where}: ${reason}`)}${inBaseline ? " (baseline)" : ""}`,
    ...(advises ? details : details.slice(0, 1)).flatMap((line) => (line ? [`    ${printable(line)}`] : [])),
  ]
}

const listEntries = (title: string, entries: ScanReport["unchecked"], { gaps }: ScanReport, { all }: Layout) => {
  const byCause = Arrays.groupBy(entries, ({ reason, remedy, inBaseline }) => `${reason} ${remedy} ${inBaseline}`)
  const lines = Object.values(byCause).flatMap((same) => {
    const byFile = Object.values(Arrays.groupBy(same, ({ file }) => `in ${file}`))
    return (all || byFile.length <= filesShown ? byFile : [same]).flatMap((group) => describeGroup(group, gaps))
  })
  return lines.length > 0 && [styled("bold", title), ...lines].join("\n")
}

const nextSteps = ({ groups }: ToDoList, { summary }: ScanReport, { all }: Layout): ReadonlyArray<string> =>
  [
    groups.some(({ below }) => below > 0) &&
      "A version clears its package's own findings; `glacis fix` plans for the rest.",
    summary.findings > 0 && !all && "`--all` lists every finding, and `glacis why NAME` the paths to a package.",
  ].flatMap((line) => (line ? styled("dim", line) : []))

export const scanTable = (report: ScanReport, fileCount: number, given: Partial<Layout> = {}): string => {
  const layout = { all: false, columns: terminalColumns(), ...given }
  const { first, earlier } = toDoListsByBaseline(report)
  // Gaps of the feeds and registries are warnings of the whole command, so they are not listed by file.
  const inFiles = report.unchecked.filter(({ gap }) => gap !== undefined && !liesOutsideFiles({ code: gap }))
  return [
    ...toDoSections(first, layout),
    ...toDoSections(earlier, layout, ", though in the baseline"),
    ...(layout.all ? everyFinding(report.results.filter(needsAttention), layout) : []),
    listEntries(
      "Passed over",
      report.unchecked.filter(({ gap }) => gap === undefined),
      report,
      layout,
    ),
    listEntries("Not checked", inFiles, report, layout),
    [...nextSteps(first, report, layout), ...wrap(summaryLine(report, fileCount), layout.columns)].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n")
}

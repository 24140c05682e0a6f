import type { ReportGap } from "@glacis/domain/inventory/report-gaps"
import { exitCodes, type ScanReport } from "@glacis/domain/inventory/scan"
import { summaryLine } from "@glacis/domain/inventory/summary-line"
import { toDoListsByBaseline } from "@glacis/domain/inventory/to-do/by-baseline"
import type { ToDoEntry, ToDoFinding, ToDoGroup, ToDoList } from "@glacis/domain/inventory/to-do/to-do-view"
import { ratingOf } from "@glacis/domain/inventory/to-do/wording"
import { plural } from "@glacis/domain/kernel/text"
import { advisoryUrl } from "./json-report.ts"
import { code, prose, withCommands } from "./markdown-text.ts"
import { verdictWords } from "./problems.ts"
import type { ReportContext } from "./report-context.ts"

/** A comment on GitHub may have 65,536 characters, which is less than its job summary and GitLab's comment may. */
export const maxMarkdownBytes = 60_000

const outcomes = new Map<number, string>([
  [exitCodes.passed, "passed"],
  [exitCodes.blocked, "failed"],
  [exitCodes.needsApproval, "needs approval"],
  [exitCodes.couldNotRun, "a file is broken"],
  [exitCodes.notConclusive, "not conclusive"],
])

interface Table {
  readonly title: string
  readonly columns: ReadonlyArray<string>
  readonly rows: ReadonlyArray<ReadonlyArray<string>>
  readonly isFolded?: boolean
}

type PathOf = (file: string) => string

const namesShown = 3

const someOf = (names: ReadonlyArray<string>, count = names.length): string =>
  names.slice(0, namesShown).map(code).join(", ") + (count > namesShown ? ` and ${count - namesShown} more` : "")

const labelOf = ({ package: name, version }: ToDoEntry | ToDoGroup): string =>
  code(version ? `${name}@${version}` : name)

const nameCell = (item: ToDoEntry | ToDoGroup): string => labelOf(item) + (item.dev ? " (dev)" : "")

const placeCell = ({ location }: ToDoEntry | ToDoGroup, pathOf: PathOf): string =>
  location === null ? "" : code(pathOf(location.file) + (location.line === null ? "" : `:${location.line}`))

const moveCell = ({ move_to, advice }: ToDoEntry | ToDoGroup): string => `${code(move_to)} ${prose(advice)}`.trim()

const findingCell = (finding: ToDoFinding): string => {
  const { id, title } = finding
  const name = /^[\w:.-]{1,64}$/.test(id) ? `[${code(id)}](${advisoryUrl(id)})` : code(id)
  return `${name} **${ratingOf(finding)}** ${prose(title)}`.trim()
}

const entryTable = (title: string, entries: ReadonlyArray<ToDoEntry>, pathOf: PathOf): Table => ({
  title,
  columns: ["Verdict", "Package", "Where", "Move to", "Why"],
  rows: entries.map((entry) => [
    verdictWords[entry.action],
    nameCell(entry) + (entry.via.length > 0 && !entry.direct ? ` via ${someOf(entry.via)}` : ""),
    placeCell(entry, pathOf),
    moveCell(entry),
    [entry.worst && findingCell(entry.worst), ...[entry.reason, ...entry.notes.slice(0, namesShown)].map(prose)]
      .filter(Boolean)
      .join("<br>"),
  ]),
})

const groupTable = (title: string, groups: ReadonlyArray<ToDoGroup>, pathOf: PathOf): Table => ({
  title,
  columns: ["Dependency", "Where", "Move to", "Worst finding"],
  rows: groups.map((group) => {
    const [worst] = group.packages
    const below = labelOf(worst) === labelOf(group) ? "" : ` in ${labelOf(worst)}`
    return [
      nameCell(group),
      placeCell(group, pathOf),
      moveCell(group),
      worst.worst ? findingCell(worst.worst) + below : "",
    ]
  }),
})

const listTables = ({ stops, notices, groups }: ToDoList, pathOf: PathOf, prefix = ""): ReadonlyArray<Table> => [
  entryTable(`${prefix}Blocked or held`, stops, pathOf),
  entryTable(`${prefix}To look at`, notices, pathOf),
  groupTable(`${prefix}To upgrade`, groups, pathOf),
]

const toDoTables = (report: ScanReport, pathOf: PathOf): ReadonlyArray<Table> => {
  const { first, earlier } = toDoListsByBaseline(report)
  return [
    ...listTables(first, pathOf, report.summary.new === undefined ? "" : "New · "),
    ...listTables(earlier, pathOf, "Not excused by the baseline · "),
    { ...entryTable("In the baseline", earlier.baseline, pathOf), isFolded: true },
  ]
}

const gapRow = ({ file, names, count, reason, remedy = "", in_baseline }: ReportGap, pathOf: PathOf) => {
  const isWholeFile = names.every((name) => name === file)
  return [
    file === undefined
      ? plural(count, "package")
      : code(pathOf(file)) + (isWholeFile ? "" : `: ${someOf(names, count)}`),
    prose(reason) + (in_baseline ? " (in the baseline)" : ""),
    withCommands(remedy),
  ]
}

const gapTable = ({ gaps, broken }: ScanReport, pathOf: PathOf): Table => ({
  title: "Not checked in full",
  columns: ["What", "Cause", "Remedy"],
  rows: [
    ...broken.map(({ file, reason }) => [code(pathOf(file)), prose(reason), "Mend the file."]),
    ...gaps
      .toSorted((a, b) => Number(a.in_baseline === true) - Number(b.in_baseline === true))
      .map((gap) => gapRow(gap, pathOf)),
  ],
})

const render = ({ title, columns, rows, isFolded }: Table, most: number): string => {
  const lines = [columns, columns.map(() => "---"), ...rows.slice(0, most)].map((cells) => `| ${cells.join(" | ")} |`)
  const rest = rows.length > most ? `\n\nAnd ${rows.length - most} more, which \`glacis scan --all\` lists.` : ""
  const body = lines.join("\n") + rest
  return isFolded
    ? `<details><summary>${title} (${rows.length})</summary>\n\n${body}\n\n</details>`
    : `### ${title} (${rows.length})\n\n${body}`
}

/** A scan as a job's summary or a comment. When it is too long, every table loses its last rows and says how many. */
export const toMarkdown = (report: ScanReport, { files, pathOf = String }: ReportContext, exitCode: number): string => {
  const headline = [outcomes.get(exitCode), report.summary.new !== undefined && `${report.summary.new} new`]
    .filter(Boolean)
    .join(", ")
  const tables = [...toDoTables(report, pathOf), gapTable(report, pathOf)]
    .filter(({ rows }) => rows.length > 0)
    .toSorted((a, b) => Number(a.isFolded === true) - Number(b.isFolded === true))
  for (let most = 500; ; most = Math.floor(most * 0.8)) {
    const sections = tables.map((table) => render(table, table.isFolded ? Math.min(most, 50) : most))
    const text = [`## Glacis: ${headline}`, `${summaryLine(report, files.length)}.`, ...sections].join("\n\n")
    if (most === 0 || Buffer.byteLength(text) <= maxMarkdownBytes) return text
  }
}

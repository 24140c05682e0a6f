import type { ReportGap } from "@glacis/domain/inventory/report-gaps"
import { exitCodeOf, exitCodes, type ScanReport } from "@glacis/domain/inventory/scan"
import { abridged, toDoList } from "@glacis/domain/inventory/to-do/to-do-list"
import type { ToDoEntry, ToDoFinding, ToDoGroup, ToDoList } from "@glacis/domain/inventory/to-do/to-do-view"
import { withPaths } from "@glacis/domain/inventory/to-do/with-paths"
import { placeText, ratingOf } from "@glacis/domain/inventory/to-do/wording"
import { FilledText } from "@glacis/domain/kernel/text"
import { compromiseAdvice, isBlockedMalware } from "@glacis/domain/policy/advice"
import { Effect, Schema } from "effect"
import { verdicts } from "../firewall/advice-text.ts"
import { bullets, firstOf, lines, type Markdown, md, paragraphs, sentences, series } from "../table/markdown.ts"
import { sampleWarning } from "../table/page-text.ts"
import { decodeArguments, toInputSchema, unknownArguments } from "../table/tool.ts"
import type { LocalTool } from "../transport/with-local-tool.ts"

const Input = Schema.Struct({ path: Schema.optionalKey(FilledText(4096)), prod: Schema.optionalKey(Schema.Boolean) })

const hints = {
  path: "A folder, lockfile or SBOM on this machine (default: the folder that the server was started in)",
  prod: "Leave out what is for development alone, apart from malware and what the organisation bans",
}

/** A model's context is small. The counts tell what was left out. */
const mostListed = 25

const headline = (item: ToDoEntry | ToDoGroup): Markdown => {
  const { package: name, version, location, move_to, advice } = item
  return sentences(
    md`${name}`,
    version && md`${version}`,
    location && (location.line === null ? md`(${location.file})` : md`(${location.file}, line ${location.line})`),
    item.other_locations && md`(other lines that declare it: ${item.other_locations})`,
    move_to && md`→ ${move_to}`,
    advice && md`${advice}`,
  )
}

const findingText = (finding: ToDoFinding, { package: name, version }: ToDoEntry): Markdown =>
  md`Worst: ${finding.id} (${ratingOf(finding)}) in ${name} ${version}: ${finding.title}`

const entryText = (entry: ToDoEntry): Markdown =>
  lines(
    md`${verdicts[entry.action]}: ${headline(entry)}`,
    sentences(
      md`Reason: ${series([entry.reason, ...entry.notes])}.`,
      placeText(entry) && md`Place: ${placeText(entry)}.`,
    ),
    entry.worst && findingText(entry.worst, entry),
  )

const groupText = (group: ToDoGroup): Markdown => {
  const [first] = group.packages
  return lines(
    sentences(group.dev && md`For development:`, headline(group)),
    first.worst && findingText(first.worst, first),
  )
}

const gapText = ({ file, reason, names, remedy }: ReportGap): Markdown =>
  sentences(file && md`${file}:`, md`${reason} (${series(names, 3)}).`, remedy && md`${remedy}`)

const section = <Item>(title: Markdown, items: ReadonlyArray<Item>, toText: (item: Item) => Markdown) =>
  items.length > 0 && lines(title, bullets(firstOf(items, mostListed, toText)))

const outcomes: ReadonlyMap<number, Markdown> = new Map([
  [exitCodes.passed, md`Passed: nothing is blocked or held.`],
  [exitCodes.blocked, md`**Blocked: do not install this project as it is.**`],
  [exitCodes.needsApproval, md`**Held: do not install this project until a person approves.**`],
])

const reportText = (report: ScanReport, list: ToDoList, exitCode: number): Markdown => {
  const { total_packages, blocked, require_approval, warned, findings, dev_left_out } = report.summary
  return paragraphs(
    sampleWarning(report.summary),
    sentences(
      outcomes.get(exitCode) ?? md`**Not conclusive: not all was checked, so the project is not known to be safe.**`,
      md`Packages: ${total_packages}, blocked ${blocked}, held ${require_approval}, warned ${warned}. Findings: ${findings}.`,
      dev_left_out && md`Left out as development: ${dev_left_out}.`,
    ),
    section(md`Stopped:`, list.stops, entryText),
    report.results.some(isBlockedMalware) && md`Malware was found. Tell the user: ${compromiseAdvice}`,
    section(md`**Could not be read:**`, report.broken, ({ reason }) => md`${reason}`),
    section(md`**Not checked:**`, report.gaps, gapText),
    section(md`To look at:`, list.notices, entryText),
    section(md`To fix, production first:`, list.groups, groupText),
    list.groups.length &&
      md`A version is known to clear only that package's own findings. \`glacis fix --dry-run\` works out the changes for those below it. Scan again after a change.`,
  )
}

export const scanProjectTool = <R>(
  scan: (path: string, productionOnly: boolean) => Effect.Effect<ScanReport, { readonly detail: string }, R>,
): LocalTool<R> => ({
  name: "scan_project",
  description:
    "Judge every dependency in a project's lockfiles and SBOMs, and list what to do: what is stopped, and then each " +
    "direct dependency with its line, the version to move to and its worst finding. Call it after a lockfile has " +
    "changed. It installs nothing, logs nothing and asks for no approval.",
  writes: false,
  restsOn: "check_packages",
  inputSchema: () => toInputSchema(Input, hints),
  call: Effect.fnUntraced(function* (given) {
    const { path = ".", prod = false } = yield* decodeArguments(Input, given)
    const report = yield* scan(path, prod)
    const list = toDoList(report)
    const exit_code = exitCodeOf(report, { failOn: [], allowStale: false })
    const to_do = withPaths(abridged(list, mostListed, 1), report.graphs)
    const { summary, gaps, broken } = report
    return {
      text: String(paragraphs(unknownArguments(given, hints), reportText(report, list, exit_code))),
      data: { exit_code, summary, to_do, gaps: gaps.slice(0, mostListed), broken },
    }
  }),
})

import type { Location } from "@glacis/domain/inventory/graph/graph"
import type { ScanResult } from "@glacis/domain/inventory/scan"
import { toEntry, toToDoFinding } from "@glacis/domain/inventory/to-do/entry"
import type { ToDoEntry, ToDoFinding, ToDoGroup, ToDoList } from "@glacis/domain/inventory/to-do/to-do-view"
import { findingLabel, moveText, placeText, ratingOf } from "@glacis/domain/inventory/to-do/wording"
import { plural } from "@glacis/domain/kernel/text"
import { Array as Arrays } from "effect"
import { verdicts } from "../firewall/verdict.ts"
import { printable } from "../terminal/output.ts"
import { type Style, styled } from "../terminal/table.ts"
import { cut, wrap } from "../terminal/wrap.ts"

export interface Layout {
  /** Titles are cut to fit. Nothing that decides a verdict is. */
  readonly columns: number
  /** Lists what is otherwise counted. */
  readonly all: boolean
}

const mostShown = { notices: 10, groups: 20, baseline: 5 }

/** Groups for development get what the others leave of this, and at least `leastForDevelopment`. */
const groupsOnTwoScreens = 13
const leastForDevelopment = 3

/** As wide as the widest verdict and the gap after it. */
const indent = " ".repeat(6)

/** Past this, a location is too far from its package for the eye to pair them. */
const widestLine = 110

export const locationText = ({ file, line }: Location): string => printable(line === null ? file : `${file}:${line}`)

const wrapped = (text: string, { columns }: Layout): ReadonlyArray<string> =>
  wrap(printable(text), columns - indent.length).map((line) => indent + line)

/** Findings that no rule minds. Under "To fix", a green ALLOW would say the opposite of its heading. */
const unruled = { text: "NOTE", style: "dim" } as const

/** The verdict, the release and its move, with the place to edit at the right margin. */
const headline = (item: ToDoEntry | ToDoGroup, layout: Layout, mark = item.new ? " (new)" : "") => {
  const name = printable(`${item.package} ${item.version}`.trim())
  const others = item.other_locations > 0 ? ` +${item.other_locations}` : ""
  const location = item.location === null ? "" : locationText(item.location) + others
  const fits = (line: string): boolean => `${line}  ${location}`.trimEnd().length <= layout.columns
  const whole = printable(name + moveText(item) + mark)
  const parts = fits(indent + whole) ? [whole] : [name + moveText({ ...item, advice: "" }) + mark, item.advice]
  const lines = parts.flatMap((part) => wrapped(part, layout))
  if (location !== "") {
    const start = (fits(lines.at(-1) ?? "") && lines.pop()) || indent.slice(2)
    lines.push(`${start}  `.padEnd(Math.min(layout.columns, widestLine) - location.length) + styled("dim", location))
  }
  const [first = "", ...rest] = lines
  const { text, style } = "packages" in item && item.action === "allow" ? unruled : verdicts[item.action]
  const title = first.slice(indent.length).replace(name, () => styled("bold", name))
  return [styled(style, text.padEnd(indent.length)) + title, ...rest]
}

const styleOf = ({ malware, actively_exploited, severity }: ToDoFinding): Style =>
  malware || actively_exploited || severity === "CRITICAL" ? "red" : severity === "HIGH" ? "yellow" : "dim"

const findingLine = (finding: ToDoFinding, label: string, { columns }: Layout): string => {
  const [rating, known] = [ratingOf(finding), printable(label)]
  const room = columns - `${indent}${rating} ${known}: `.length
  const title = finding.title === "" || room < 8 ? "" : `: ${cut(printable(finding.title), room)}`
  return `${indent}${styled(styleOf(finding), rating)} ${known}${title}`
}

const reasonLines = (entry: ToDoEntry, layout: Layout): ReadonlyArray<string> => [
  ...wrapped([entry.reason, ...entry.notes].join("; "), layout),
  ...wrapped(placeText(entry), layout).map((line) => styled("dim", line)),
]

const entryLines = (entry: ToDoEntry, layout: Layout): ReadonlyArray<string> => [
  ...headline(entry, layout),
  ...(entry.worst === null || entry.worst.malware ? [] : [findingLine(entry.worst, entry.worst.id, layout)]),
  ...reasonLines(entry, layout),
]

const groupLines = (group: ToDoGroup, layout: Layout): ReadonlyArray<string> => {
  const { worst } = group.packages[0]
  return [...headline(group, layout), ...(worst === null ? [] : [findingLine(worst, findingLabel(group), layout)])]
}

const section = (title: string, lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.length === 0 ? [] : [[styled("bold", title), ...lines].join("\n")]

const firstOf = <Item extends ToDoEntry | ToDoGroup>(
  items: ReadonlyArray<Item>,
  most: number,
  { columns }: Layout,
  toLines: (item: Item) => ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const rest = items.slice(most).map((item) => item.package)
  const counted = printable(`${indent}and ${rest.length} more: ${[...new Set(rest)].join(", ")}`)
  return [
    ...items.slice(0, most).flatMap(toLines),
    ...(rest.length > 0 ? [styled("dim", cut(counted, Math.min(columns, widestLine)))] : []),
  ]
}

const titleOf = (group: ToDoGroup): string => {
  const scope = group.dev === null ? "" : group.dev ? "development" : "production"
  if (group.new) return scope === "" ? "New" : `New in ${scope}`
  return scope === "" ? "To fix" : `To fix in ${scope}`
}

const groupSections = (groups: ToDoList["groups"], layout: Layout, afterTitle: string): ReadonlyArray<string> => {
  const left = groupsOnTwoScreens - groups.filter(({ dev }) => dev !== true).length
  return Object.entries(Arrays.groupBy(groups, titleOf)).flatMap(([title, same]) => {
    const most = same[0].dev && !same[0].new ? Math.max(left, leastForDevelopment) : mostShown.groups
    return section(
      title + afterTitle,
      firstOf(same, layout.all ? same.length : most, layout, (group) => groupLines(group, layout)),
    )
  })
}

export const toDoSections = (list: ToDoList, layout: Layout, afterTitle = ""): ReadonlyArray<string> => {
  const most = (kind: keyof typeof mostShown) => (layout.all ? Number.POSITIVE_INFINITY : mostShown[kind])
  return [
    ...section(
      `Stopped${afterTitle}`,
      list.stops.flatMap((entry) => entryLines(entry, layout)),
    ),
    ...section(
      `To look at${afterTitle}`,
      firstOf(list.notices, most("notices"), layout, (entry) => entryLines(entry, layout)),
    ),
    ...groupSections(list.groups, layout, afterTitle),
    ...section(
      "Accepted earlier",
      firstOf(list.baseline, most("baseline"), layout, (entry) => headline(entry, layout, " (baseline)")),
    ),
  ]
}

/** One release, with its verdict's reason and every finding. */
export const resultLines = (result: ScanResult, layout: Layout): ReadonlyArray<string> => {
  const entry = toEntry(result)
  return [
    ...headline(entry, layout, result.in_baseline ? " (baseline)" : undefined),
    ...reasonLines(entry, layout),
    ...(result.findings ?? []).map((finding) => {
      const shown = toToDoFinding(finding)
      const fix = finding.fixed_version === null ? "no fix" : `fixed in ${finding.fixed_version}`
      return findingLine(shown, `${shown.id} (${fix})`, layout)
    }),
  ]
}

export const everyFinding = (results: ReadonlyArray<ScanResult>, layout: Layout): ReadonlyArray<string> =>
  section(
    `Every finding, in ${plural(results.length, "package")}`,
    results.flatMap((result) => resultLines(result, layout)),
  )

import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { FixReport, LeftFinding } from "@glacis/domain/inventory/fix/fix-report"
import { type Occurrence, occurrenceKey } from "@glacis/domain/inventory/fix/risk"
import { keyOf } from "@glacis/domain/inventory/fix/tree"
import { distinct } from "@glacis/domain/kernel/lenient"
import { plural } from "@glacis/domain/kernel/text"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { Array as Arrays } from "effect"
import { printable } from "../../terminal/output.ts"
import { styled, table } from "../../terminal/table.ts"

const few = (names: ReadonlyArray<string>, shown: number): string =>
  names.slice(0, shown).join(", ") + (names.length > shown ? ` and ${names.length - shown} more` : "")

const idsOf = (findings: ReadonlyArray<Occurrence>): string => few(distinct(findings.map(({ id }) => id)), 1)

const clearsText = ({ name, clears }: Change): string => {
  const below = distinct(clears.map((each) => each.name)).filter((each) => each !== name)
  const where =
    below.length === 0 ? "" : `, ${clears.some((each) => each.name === name) ? "also " : ""}in ${few(below, 2)}`
  return clears.length === 0 ? "makes room for another change" : `clears ${idsOf(clears)}${where}`
}

const changeTable = (changes: ReadonlyArray<Change>): string =>
  table(
    changes.map((change) => {
      const { kind, name, from, to, file } = change
      return [kind, name, `${from} → ${to}`, { text: file, style: "dim" }, clearsText(change)]
    }),
    "  ",
  )

const rowsShown = 20

const remainingTable = (remaining: ReadonlyArray<LeftFinding>): string => {
  const groups = Object.values(Arrays.groupBy(remaining, (each) => `${keyOf(each)} ${each.reason}`))
  const rows = groups.slice(0, rowsShown).map((group) => [keyOf(group[0]), idsOf(group), group[0].reason])
  const more = groups.length - rows.length
  return table(rows, "  ") + (more > 0 ? `\n  and ${more} more, which --json lists` : "")
}

const countCleared = (changes: ReadonlyArray<Change>): number =>
  distinct(changes.flatMap(({ clears }) => clears.map(occurrenceKey))).length

const summaryOf = ({ changes, remaining, gaps, broken }: FixReport, dryRun: boolean): string => {
  const isWhole = broken.length === 0 && gaps.every((gap) => kindOfGap(gap) === "listed")
  const scope = isWhole ? "" : " in what could be checked"
  if (changes.length + remaining.length === 0) return `No known findings${scope}, so there is nothing to fix.`
  // As in the rows above it, a finding that several files share counts once.
  const count = distinct(remaining.map(occurrenceKey)).length
  const left = `${count || "None"} ${dryRun && changes.length > 0 ? "would remain" : count > 1 ? "remain" : "remains"}${scope}.`
  if (changes.length === 0) return `Nothing was changed. ${left}`
  const cleared = plural(countCleared(changes), "finding")
  return dryRun
    ? `${plural(changes.length, "change")} would clear ${cleared}. ${left} Nothing was changed.`
    : `Cleared ${cleared} with ${plural(changes.length, "change")}. ${left} Install again, and run your tests.`
}

export const fixText = (report: FixReport, dryRun: boolean): string => {
  const { changes, majors, brings, remaining, byHand } = report
  const section = (title: string, body: string): ReadonlyArray<string> =>
    body === "" ? [] : [`${styled("bold", printable(title))}\n${body}`]
  const unexplained = remaining.filter(({ needsMajor, command }) => !needsMajor && command === undefined)
  const broughtRows = Object.entries(Arrays.groupBy(brings, keyOf)).map(([release, own]) => [release, idsOf(own)])
  return [
    ...section(dryRun ? "Would change" : "Changed", changeTable(changes)),
    ...section("Lesser findings that come with that", table(broughtRows, "  ")),
    ...section(`With --major, to clear ${plural(countCleared(majors), "more finding")}`, changeTable(majors)),
    ...byHand.flatMap(({ file, reason, commands }) =>
      section(
        `By hand, for ${file}: ${reason}`,
        table(
          commands.map((command) => [command]),
          "  ",
        ),
      ),
    ),
    ...section("Not cleared", remainingTable(unexplained)),
    summaryOf(report, dryRun),
  ].join("\n\n")
}

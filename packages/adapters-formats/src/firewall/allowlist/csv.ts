import { StoredEntry } from "@glacis/domain/firewall/allowlist/entry"
import { AllowlistCsv, type ImportRow, remarkFields } from "@glacis/domain/firewall/allowlist/import/allowlist-csv"
import { parse } from "csv-parse/sync"
import { stringify } from "csv-stringify/sync"
import { Layer, Result, Struct } from "effect"
import {
  asBoolean,
  asInstant,
  asText,
  asWholeNumber,
  asWord,
  type CellReader,
  escapeCell,
  except,
  unescapeCell,
} from "./cells.ts"

const noEnd = /^(never|no end)$/i

const readers = new Map<string, CellReader>([
  ["package_name", asText],
  ["version", asText],
  ["ecosystem", asText],
  ["target_kind", asWord],
  ["scope", asWord],
  ["scope_ref", asText],
  ["verdict", asWord],
  ["overridable", except(/^floor$/i, false, asBoolean)],
  ["floor", except(/^(floor|x)$/i, true, asBoolean)],
  ["expires_days", except(noEnd, 0, asWholeNumber)],
  ["expires_at", except(noEnd, null, asInstant)],
  ["malicious_override_ack", asBoolean],
  ["reason", asText],
  ["created_at", asInstant],
])

const readerOf = (column: string): CellReader | undefined =>
  remarkFields.includes(column) ? asText : readers.get(column)

const exported = Struct.keys(StoredEntry.fields)

const letters = (title: string): string => title.toLowerCase().replace(/[^\p{L}\d]/gu, "")

const columnsByTitle = new Map([
  ...[...readers.keys(), ...exported, ...remarkFields].map((column) => [letters(column), column] as const),
  ["package", "package_name"],
  ["packageversion", "version"],
  ["for", "scope_ref"],
  ["ends", "expires_at"],
  ["expires", "expires_at"],
])

const columnOf = (title: string): string | undefined => columnsByTitle.get(letters(title))

interface Line {
  readonly cells: ReadonlyArray<string>
  readonly line: number
}

const mostQuotedBlanks = 2000

const split = (text: string, delimiter: string, most: number): Result.Result<ReadonlyArray<Line>, string> =>
  Result.try({
    try: () => {
      const lines: Array<Line> = []
      let blanks = 0
      // Empty rows are removed first: the parser is a hundred times slower on a row of another width, and a sheet may
      // end in a million of them.
      parse(text.replace(/^[,;|\t ]+$/gm, ""), {
        delimiter,
        bom: true,
        trim: true,
        relax_quotes: true,
        relax_column_count: true,
        skip_empty_lines: true,
        record_delimiter: ["\r\n", "\n", "\r"],
        to: most + mostQuotedBlanks,
        on_record: (cells: Array<string>, context) => {
          const trimmed = cells.map((cell) => cell.trim())
          const isBlank = trimmed.every((cell) => cell === "")
          if (isBlank && ++blanks > mostQuotedBlanks) throw new Error(`over ${mostQuotedBlanks} rows hold only quotes`)
          if (!isBlank) lines.push({ cells: trimmed, line: context.lines })
          return isBlank ? null : cells
        },
      })
      return lines
    },
    catch: (error) => `The CSV cannot be read: ${error instanceof Error ? error.message.slice(0, 200) : error}`,
  })

const isHeader = ({ cells }: Line): boolean =>
  cells.length > 1 && cells.some((cell) => columnOf(cell) === "package_name")

/** An unknown column is refused, because ignoring a misspelt `verdict` would turn every block into an allow. */
const headerFault = (titles: ReadonlyArray<string>): string | undefined => {
  const named = titles.filter((title) => title !== "")
  const unknown = named.find((title) => columnOf(title) === undefined)
  if (unknown !== undefined) {
    return `The column "${unknown.slice(0, 64)}" is unknown. Known are ${[...readers.keys()].join(", ")} and notes.`
  }
  const repeated = named.map(columnOf).find((column, index, all) => all.indexOf(column) !== index)
  return repeated && `The column ${repeated} appears twice`
}

const toRow = (columns: ReadonlyArray<string | undefined>, { cells, line }: Line): ImportRow => {
  const fields: Record<string, unknown> = {}
  let fault: string | undefined
  for (const [index, cell] of cells.entries()) {
    if (cell === "") continue
    const column = columns[index]
    const shown = `"${cell.slice(0, 64)}"`
    if (column === undefined) fault ??= `${shown} stands in a column without a title`
    const value = column === undefined ? undefined : readerOf(column)?.(unescapeCell(cell))
    if (column === undefined || value === undefined) continue
    if (Result.isSuccess(value)) fields[column] = value.success
    else fault ??= `${column}: ${shown} ${value.failure}`
  }
  return { fields, line, fault }
}

const linesToHeader = 20

export const readAllowlistCsv = (text: string, limit: number): Result.Result<ReadonlyArray<ImportRow>, string> => {
  const readings = [",", ";", "\t", "|"].map((delimiter) => split(text, delimiter, linesToHeader + limit + 1))
  for (const lines of readings.flatMap((reading) => (Result.isSuccess(reading) ? [reading.success] : []))) {
    const header = lines.slice(0, linesToHeader).find(isHeader)
    if (header === undefined) continue
    const fault = headerFault(header.cells)
    if (fault !== undefined) return Result.fail(fault)
    const columns = header.cells.map(columnOf)
    return Result.succeed(lines.slice(lines.indexOf(header) + 1).map((line) => toRow(columns, line)))
  }
  const unreadable = readings.find(Result.isFailure)
  return Result.fail(unreadable?.failure ?? "The CSV needs a header row with the columns package_name and scope")
}

export const writeAllowlistCsv = (entries: ReadonlyArray<StoredEntry>): string =>
  stringify([exported, ...entries.map((entry) => exported.map((column) => escapeCell(String(entry[column] ?? ""))))], {
    // Where the list separator is a semicolon, a spreadsheet would start a new cell there.
    quoted_match: /[;\t]/,
  })

export const allowlistCsvLayer = Layer.succeed(AllowlistCsv, { read: readAllowlistCsv, write: writeAllowlistCsv })

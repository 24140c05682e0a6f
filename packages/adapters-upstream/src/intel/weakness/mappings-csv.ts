import { parse } from "csv-parse/sync"

export interface MappingRow {
  readonly cve: string
  /** Free text that names techniques. */
  readonly techniques: string
}

const heading = (cell: string): string => cell.toLowerCase().replace(/[^a-z]/g, "")

const techniqueHeadings = ["primaryimpact", "secondaryimpact", "exploitationtechnique", "uncategorized"]

const isHeader = (row: ReadonlyArray<string>): boolean => row.map(heading).includes("cveid")

/** The table is kept in a spreadsheet, so its separator and the rows above its header vary. Throws on broken quoting. */
export const parseMappingsCsv = (text: string): ReadonlyArray<MappingRow> => {
  const [, before, after] = /([,;\t|]?)[" ]*cve[ _-]*id[" ]*([,;\t|]?)/i.exec(text) ?? []
  const delimiter = after || before || ","
  const rows = parse(text, {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    bom: true,
    trim: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
  })
  const headerAt = rows.findIndex(isHeader)
  const headings = rows[headerAt]?.map(heading)
  if (headings === undefined) throw new Error('no row has the heading "CVE ID"')
  return rows
    .slice(headerAt + 1)
    .filter((row) => !isHeader(row))
    .map((row) => ({
      cve: row[headings.indexOf("cveid")] ?? "",
      techniques: row.filter((_, column) => techniqueHeadings.includes(headings[column] ?? "")).join(" "),
    }))
}

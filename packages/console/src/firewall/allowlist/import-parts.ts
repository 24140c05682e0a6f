import type { InputOf } from "../../api/operations.ts"

const maxBytes = 64 * 1024 * 1024
const maxRows = 100_000

/** Half of what a call takes, which keeps rows with the longest reasons within its size too. */
const rowsPerPart = 500

/** Unlike `File.text`, a reader follows the byte order mark of a spreadsheet's "Unicode text". */
const textOf = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(reader.error)
    reader.readAsText(file)
  })

const inParts = <Row>(rows: ReadonlyArray<Row>): ReadonlyArray<ReadonlyArray<Row>> => {
  if (rows.length > maxRows) throw new Error("The file has more than 100,000 rows. Split it.")
  const count = Math.max(1, Math.ceil(rows.length / rowsPerPart))
  return Array.from({ length: count }, (_, part) => rows.slice(part * rowsPerPart, (part + 1) * rowsPerPart))
}

/** A line with its end. A cell that opens with a quote may hold line breaks. */
const csvRecord = /(?:(?<=^|[,;|\t]) *(?:"[^"]*")+|[^\r\n])*(?:\r\n?|\n|$)/gm

const csvHeader = /(?:^|[,;|\t])[ "]*package[ _-]?(?:name)?[ "]*[,;|\t]|[,;|\t][ "]*package[ _-]?(?:name)?[ "]*$/im

const linesIn = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0

/** The server reads the cells. Each part gets the header, and empty lines for the rows before it, so lines keep their numbers. */
const csvParts = (content: string): ReadonlyArray<string> => {
  const records = content.match(csvRecord) ?? []
  const start = records.findIndex((record) => csvHeader.test(record)) + 1
  // A sheet may end in a million empty rows.
  const end = records.findLastIndex((record) => /[^\s,;|]/.test(record)) + 1
  const head = records.slice(0, start).join("")
  let linesBefore = 0
  return inParts(records.slice(start, end)).map((rows) => {
    const [padding, text] = ["\r\n".repeat(linesBefore), rows.join("")]
    linesBefore += linesIn(text)
    return head + padding + text
  })
}

/** By what the file holds, whatever it is called. An export can be longer than one call takes. */
export const importParts = async (file: File): Promise<ReadonlyArray<InputOf<"importAllowlist">>> => {
  if (file.size > maxBytes) throw new Error("The file is larger than 64 MiB. Split it.")
  const text = await textOf(file)
  if (!/^\s*[[{]/.test(text)) return csvParts(text).map((content) => ({ format: "csv", content }))
  const parsed = await new Response(text).json().catch(({ message }: Error) => {
    throw new Error(`${file.name} is not valid JSON: ${message}`)
  })
  const rows: unknown = Array.isArray(parsed) ? parsed : (parsed.entries ?? parsed.items)
  if (!Array.isArray(rows)) throw new Error(`${file.name} holds no list, and no "items"`)
  return inParts(rows).map((entries) => ({ entries }))
}

/**
 * What the one parse of a page keeps for writing listings: pieces of finished text, which need only be chosen and joined.
 * Rows are stored as lines, so no piece may hold a tab or a line break. Serialised JSON never does.
 */
export type Row = ReadonlyArray<string>

/** An object's JSON without its braces. */
export const membersOf = (fields: object): string => JSON.stringify(fields).slice(1, -1)

export const objectOf = (...members: ReadonlyArray<string | undefined>): string =>
  `{${members.filter(Boolean).join(",")}}`

const batchLength = 256 * 1024

/** Each write to a compressor is a round trip to another thread, so short pieces go together. */
export async function* inBatches(pieces: AsyncIterable<string>): AsyncIterable<string> {
  let batch = ""
  for await (const piece of pieces) {
    batch += piece
    if (batch.length < batchLength) continue
    yield batch
    batch = ""
  }
  if (batch !== "") yield batch
}

export const toLines = (rows: ReadonlyArray<Row>): string => rows.map((row) => `${row.join("\t")}\n`).join("")

const toRows = (lines: ReadonlyArray<string>): ReadonlyArray<Row> => lines.map((line) => line.split("\t"))

/** The rows that `toLines` wrote, some at a time. */
export async function* rowsOf(content: Page["content"]): AsyncIterable<ReadonlyArray<Row>> {
  if (typeof content === "string") return yield toRows(content.split("\n").slice(0, -1))
  let unfinished: Array<Buffer> = []
  for await (const chunk of content) {
    const lines: Array<string> = []
    let from = 0
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", from)) {
      const line = chunk.subarray(from, end)
      lines.push((unfinished.length === 0 ? line : Buffer.concat([...unfinished, line])).toString())
      unfinished = []
      from = end + 1
    }
    unfinished.push(chunk.subarray(from))
    yield toRows(lines)
  }
}

/** A package's metadata as the upstream sent it. */
export interface Page {
  readonly name: string
  /** What its relative links start from. */
  readonly url: string
  /** A huge one comes in pieces, and is never in memory whole. */
  readonly content: string | AsyncIterable<Buffer>
}

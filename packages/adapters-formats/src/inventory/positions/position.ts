/** Where a value of a parsed document stands in its text. */
export interface Position {
  /** From 1. For a member of a table, the line of its key. */
  readonly line: number
  /** Of a member by its key, or of an item by its index. */
  readonly at: (key: string | number) => Position | undefined
}

export const lineAt = (top: Position | undefined, ...keys: ReadonlyArray<string | number>): number | undefined =>
  keys.reduce((position, key) => position?.at(key), top)?.line

/** Turns offsets into lines. */
export const lineFinder = (text: string): ((offset: number) => number) => {
  const ends: Array<number> = []
  for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) ends.push(end)
  return (offset) => {
    let low = 0
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >>> 1
      if ((ends[middle] ?? offset) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}

/** The source of a regular expression. */
export const doubleQuoted = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`

/** A key as JSON, TOML or YAML write it. One with an escape that JSON lacks stays as written, and so gets no position. */
export const unquoted = (written: string): string => {
  if (written[0] === "'") return written.slice(1, -1).replaceAll("''", "'")
  if (written[0] !== '"') return written
  if (!written.includes("\\")) return written.slice(1, -1)
  try {
    return String(JSON.parse(written))
  } catch {
    return written
  }
}

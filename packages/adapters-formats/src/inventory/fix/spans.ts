/** A range in a manifest, with its place in the text. An edit replaces these characters and no others. */
export interface RangeSpan {
  readonly name: string
  readonly range: string
  readonly start: number
  readonly end: number
  /**
   * A shared range is one that a workspace's members refer to. A constraint limits a package, whoever asks for it, and
   * an override replaces what they ask for.
   */
  readonly role: "dependency" | "shared" | "constraint" | "override"
  /** An override may hold only below one package, or only in place of some versions. */
  readonly parent?: string | undefined
  readonly isSelective?: boolean
}

export const spliced = (text: string, start: number, end: number, replacement: string): string =>
  text.slice(0, start) + replacement + text.slice(end)

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n")

/** Adds whole lines at an offset that is the end of a line or of the text, in the file's own line ends. */
export const withLinesAt = (text: string, offset: number, lines: ReadonlyArray<string>): string => {
  const lineEnd = lineEndOf(text)
  const added = lines.join(lineEnd)
  const isLineStart = offset === 0 || text[offset - 1] === "\n"
  return spliced(text, offset, offset, isLineStart ? added + lineEnd : lineEnd + added)
}

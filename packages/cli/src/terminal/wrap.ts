/** A log has no width, and its lines are left whole. */
export const terminalColumns = (): number =>
  Number(process.env.COLUMNS) || process.stdout.columns || Number.POSITIVE_INFINITY

/** Breaks at spaces alone, so that a name or an address stays in one piece. */
export const wrap = (text: string, columns: number): ReadonlyArray<string> => {
  const lines: Array<string> = []
  for (const word of text.split(" ")) {
    const last = lines.at(-1)
    if (last !== undefined && last.length + 1 + word.length <= columns) lines[lines.length - 1] = `${last} ${word}`
    else lines.push(word)
  }
  return text === "" ? [] : lines
}

export const cut = (text: string, columns: number): string =>
  text.length <= columns ? text : `${text.slice(0, Math.max(0, columns - 1)).replace(/[\s\ud800-\udbff]$/, "")}…`

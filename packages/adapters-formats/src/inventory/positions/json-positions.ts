import { lineFinder, type Position } from "./position.ts"

const string = /"[^"\\]*(?:\\.[^"\\]*)*"/.source
const comment = /\/\/.*|\/\*[\s\S]*?\*\//.source

const filler = new RegExp(`(?:[\\s,:]+|${comment})*`, "y")
const scalar = new RegExp(`${string}|[^\\s,:{}[\\]/]+`, "y")
/** The count is bounded because the engine keeps a note for each repetition. */
const upToBracket = new RegExp(`(?:[^"{}[\\]/]+|${string}|${comment}){1,1000}`, "y")

const after = (pattern: RegExp, text: string, start: number): number => {
  pattern.lastIndex = start
  return pattern.test(text) ? pattern.lastIndex : text.length
}

const afterValue = (text: string, start: number): number => {
  if (text[start] !== "{" && text[start] !== "[") return after(scalar, text, start)
  let at = start + 1
  for (let depth = 1; depth > 0 && at < text.length; ) {
    const character = text[at]
    if (character === "{" || character === "[") depth++
    else if (character === "}" || character === "]") depth--
    else {
      at = after(upToBracket, text, at)
      continue
    }
    at++
  }
  return at
}

const keyIn = (quoted: string): string => (quoted.includes("\\") ? String(JSON.parse(quoted)) : quoted.slice(1, -1))

/**
 * The positions in a text that has been parsed as JSON, with or without comments. A table is looked into only when one
 * of its members is asked for, and its values are skipped whole: a parser that keeps positions takes ten times as long.
 */
export const jsonPositions = (text: string): Position => {
  const lineOf = lineFinder(text)

  const membersAt = (start: number): ReadonlyMap<string | number, Position> => {
    const members = new Map<string | number, Position>()
    const isTable = text[start] === "{"
    if (!isTable && text[start] !== "[") return members
    let at = after(filler, text, start + 1)
    while (at < text.length && text[at] !== "}" && text[at] !== "]") {
      const keyEnd = isTable ? after(scalar, text, at) : at
      const value = after(filler, text, keyEnd)
      members.set(isTable ? keyIn(text.slice(at, keyEnd)) : members.size, positionOf(at, value))
      at = after(filler, text, afterValue(text, value))
    }
    return members
  }

  const positionOf = (start: number, value: number): Position => {
    let members: ReadonlyMap<string | number, Position> | undefined
    return {
      line: lineOf(start),
      at: (key) => {
        members ??= membersAt(value)
        return members.get(key)
      },
    }
  }

  const start = after(filler, text, 0)
  return positionOf(start, start)
}

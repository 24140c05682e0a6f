import { lineFinder, type Position } from "./position.ts"

/** What JSON and TOML's inline values write differently. Each is the source of a regular expression. */
export interface Syntax {
  readonly string: string
  readonly comment: string
  /** The character that opens a comment. */
  readonly commentMark: string
  /** Any other value without brackets. */
  readonly word: string
  readonly key: string
  readonly readKey: (written: string) => string
}

/**
 * Finds one's way in a text that its parser has accepted. A table or list is looked into only when one of its members is
 * asked for, and their values are skipped whole: a parser that keeps positions takes ten times as long.
 */
export const bracketScanner = (text: string, { string, comment, commentMark, word, key, readKey }: Syntax) => {
  const lineOf = lineFinder(text)
  const skipper = (source: string) => {
    const pattern = new RegExp(source, "y")
    return (start: number): number => {
      pattern.lastIndex = start
      return pattern.test(text) ? pattern.lastIndex : text.length
    }
  }
  const afterFiller = skipper(`(?:[\\s,:=]+|${comment})*`)
  const afterScalar = skipper(`${string}|${word}`)
  const afterKey = skipper(key)
  // The count is bounded because the engine keeps a note for each repetition.
  const towardsBracket = skipper(`(?:[^"'{}[\\]${commentMark}]+|${string}|${comment}){1,1000}`)

  const afterValue = (start: number): number => {
    if (text[start] !== "{" && text[start] !== "[") return afterScalar(start)
    let at = start + 1
    for (let depth = 1; depth > 0 && at < text.length; ) {
      const character = text[at]
      const step = character === "{" || character === "[" ? 1 : character === "}" || character === "]" ? -1 : 0
      depth += step
      at = step === 0 ? towardsBracket(at) : at + 1
    }
    return at
  }

  const membersAt = (start: number): ReadonlyMap<string | number, Position> => {
    const members = new Map<string | number, Position>()
    const isTable = text[start] === "{"
    if (!isTable && text[start] !== "[") return members
    let at = afterFiller(start + 1)
    while (at < text.length && text[at] !== "}" && text[at] !== "]") {
      const keyEnd = isTable ? afterKey(at) : at
      const value = afterFiller(keyEnd)
      members.set(isTable ? readKey(text.slice(at, keyEnd)) : members.size, positionOf(at, value))
      at = afterFiller(afterValue(value))
    }
    return members
  }

  /** Of the member that starts at one offset and has its value at the other. */
  const positionOf = (start: number, value: number): Position => {
    let members: ReadonlyMap<string | number, Position> | undefined
    return {
      line: lineOf(start),
      at: (name) => {
        members ??= membersAt(value)
        return members.get(name)
      },
    }
  }

  return { lineOf, afterFiller, afterKey, afterValue, positionOf }
}

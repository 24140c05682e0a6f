import { bracketScanner, type Syntax } from "./bracket-positions.ts"
import { doubleQuoted, type Position, unquoted } from "./position.ts"

const json: Syntax = {
  string: doubleQuoted,
  comment: String.raw`//.*|/\*[\s\S]*?\*/`,
  commentMark: "/",
  word: String.raw`[^\s,:{}[\]/]+`,
  key: doubleQuoted,
  readKey: unquoted,
}

/** The positions in a text that has been parsed as JSON, with or without comments. */
export const jsonPositions = (text: string): Position => {
  const { afterFiller, positionOf } = bracketScanner(text, json)
  const start = afterFiller(0)
  return positionOf(start, start)
}

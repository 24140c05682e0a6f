import { doubleQuoted, lineFinder, type Position, unquoted } from "./position.ts"

/** YAML opens a very long key with `? `. Yarn 1 lists several keys on a line, and the first of them counts. */
const key = String.raw`(?:\? )?(${doubleQuoted}|'[^'\n]*(?:''[^'\n]*)*'|[^\s#:].*?(?=:\s|:$|, |$))`

/**
 * The positions of the keys in a text that nests its tables by indentation: block YAML, and Yarn 1's own syntax. Lists
 * and `{}` tables are not looked into. `start` and `end` pick one document of several.
 */
export const outlinePositions = (text: string, start = 0, end = text.length): Position => {
  const lineOf = lineFinder(text)

  const membersIn = (from: number, to: number): ReadonlyMap<string | number, Position> => {
    const body = text.slice(from, to)
    const indent = /^( *)[^\s#]/m.exec(body)?.[1] ?? ""
    const found = [...body.matchAll(new RegExp(`^${indent}${key}.*`, "gm"))]
    return new Map(
      found.map(({ 0: line, 1: written = "", index }, rank) => [
        unquoted(written),
        positionOf(from + index, from + index + line.length, from + (found[rank + 1]?.index ?? body.length)),
      ]),
    )
  }

  const positionOf = (offset: number, from: number, to: number): Position => {
    let members: ReadonlyMap<string | number, Position> | undefined
    return {
      line: lineOf(offset),
      at: (name) => {
        members ??= membersIn(from, to)
        return members.get(name)
      },
    }
  }

  return positionOf(start, start, end)
}

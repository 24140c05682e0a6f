import { bracketScanner, type Syntax } from "./bracket-positions.ts"
import { doubleQuoted, type Position, unquoted } from "./position.ts"

const keyPart = String.raw`[\w-]+|${doubleQuoted}|'[^'\n]*'`
const keyParts = new RegExp(keyPart, "g")

const partsOf = (key: string): ReadonlyArray<string> => (key.match(keyParts) ?? []).map(unquoted)

const toml: Syntax = {
  string: String.raw`"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}|'''[\s\S]*?'{3,5}|${doubleQuoted}|'[^'\n]*'`,
  comment: "#.*",
  commentMark: "#",
  word: String.raw`[^\n,{}[\]#]+`,
  key: String.raw`(?:${keyPart})(?:[ \t]*\.[ \t]*(?:${keyPart}))*`,
  readKey: (written) => partsOf(written)[0] ?? "",
}

/** A table, or a list of tables, that headers and dotted keys fill bit by bit. */
class Table implements Position {
  readonly line: number
  readonly members = new Map<string | number, Position>()

  constructor(line: number) {
    this.line = line
  }

  at(key: string | number): Position | undefined {
    return this.members.get(key)
  }

  child(key: string | number, line: number): Table {
    const known = this.members.get(key)
    const child = known instanceof Table ? known : new Table(line)
    this.members.set(key, child)
    return child
  }

  /** In a header, the name of a list stands for its last table. */
  below(keys: ReadonlyArray<string>, line: number): Table {
    return keys.reduce<Table>((table, key) => {
      const child = table.child(key, line)
      return child.members.has(0) ? child.child(child.members.size - 1, line) : child
    }, this)
  }
}

/** The positions in a text that has been parsed as TOML. A table's line is that of its header. */
export const tomlPositions = (text: string): Position => {
  const { lineOf, afterFiller, afterKey, afterValue, positionOf } = bracketScanner(text, toml)
  const top = new Table(1)
  let table = top
  for (let at = afterFiller(0); at < text.length; at = afterFiller(at)) {
    const brackets = text.startsWith("[[", at) ? 2 : text[at] === "[" ? 1 : 0
    const keyStart = brackets === 0 ? at : afterFiller(at + brackets)
    const keyEnd = afterKey(keyStart)
    const keys = partsOf(text.slice(keyStart, keyEnd))
    const [line, last, next] = [lineOf(at), keys.at(-1) ?? "", afterFiller(keyEnd)]
    const owner = (brackets === 0 ? table : top).below(keys.slice(0, -1), line)
    if (brackets === 0) {
      owner.members.set(last, positionOf(at, next))
      at = afterValue(next)
    } else {
      const named = owner.child(last, line)
      table = brackets === 2 ? named.child(named.members.size, line) : named
      at = next + brackets
    }
  }
  return top
}

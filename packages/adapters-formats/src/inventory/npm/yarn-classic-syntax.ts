import { unquoted } from "../positions/position.ts"
import { SyntaxFault } from "../syntax-errors.ts"

const unescaped = String.raw`[^"\\\0-\x1f\x7f]*`
const quoted = String.raw`"${unescaped}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${unescaped})*"`
const opening = String.raw`[^\s?:,[\]{}#&*!|>'"%@\x60-]`
const word = String.raw`(?:${quoted}|(?:--)?${opening}[^\s:,]*)`
const phrase = String.raw`${quoted}|${opening}[^,[\]{}:#"']*`

/** `key value`, `key: value`, or keys with a colon, which open a table. */
const statement = new RegExp(
  String.raw`^((?: {2})*)(${word})(?:[ \t]+(${word})|((?:[ \t]*,[ \t]*${word})*)[ \t]*:(?:[ \t]*(${phrase}))?)$`,
)
const eachWord = new RegExp(word, "g")
const filler = /^[ \t]*(#|$)/

type Table = Record<string, unknown>

const scalar = (written: string): string | null => (written === "null" ? null : unquoted(written))

/**
 * Reads Yarn 1's own syntax, a line at a time: Yarn's generated parser takes longer than all the rest of a scan's
 * reading. The keys of one line share one value. No line may end in a blank.
 */
export const parseClassic = (text: string): Readonly<Table> => {
  const top: Table = {}
  const open = [top]
  text.split("\n").forEach((line, index) => {
    const parts = statement.exec(line)
    if (parts === null && filler.test(line)) return
    const fault = () => new SyntaxFault(index + 1, "it is not in Yarn's syntax")
    const depth = (parts?.[1]?.length ?? 0) / 2
    const owner = open[depth]
    if (parts === null || owner === undefined) throw fault()
    while (open.length > depth + 1) open.pop()
    const written = parts[3] ?? parts[5]
    const value: Table | string | null = written === undefined ? {} : scalar(written)
    if (typeof value === "object" && value !== null) open.push(value)
    const set = (key: string): void => {
      const name = unquoted(key)
      if (name === "__proto__") throw fault()
      owner[name] = value
    }
    set(parts[2] ?? "")
    if (parts[4]) parts[4].match(eachWord)?.forEach(set)
  })
  return top
}

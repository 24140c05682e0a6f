// pnpm and Yarn write a small part of YAML, which can be read a line at a time in a fraction of a full parser's time.

const unusualCharacter = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\u{10000}-\u{10ffff}]/u

const quoted = String.raw`'[^']*(?:''[^']*)*'|"[^"\\]*"`

/** No blank comes before `#`, and no colon before a blank or the end. `ends` are the other characters that end it. */
const scalarBefore = (ends: string): string =>
  String.raw`(?:${quoted}|(?!\.\.\.)[\w/^~<=.(+$][^ :${ends}]*(?:(?: +(?!#)|:)[^ :${ends}]+)*)`

const inBlock = scalarBefore("")
const inFlow = scalarBefore(String.raw`,[\]{}`)
const value = String.raw`(${inBlock})|(\{.*\}|\[.*\])|(\|-)`
const statement = new RegExp(`^((?:  ){0,16})(?:- (${inBlock})|(${inBlock}):(?: (?:${value}))?)$`)
const flowMember = new RegExp(`(?:(${inFlow}): )?(${inFlow})(?:, (?=..)|(?=.$))`, "y")
const filler = /^ *(#|$)/

type Table = Record<string, unknown>
type Collection = Table | Array<string>

const textOf = (written: string): string => {
  if (written[0] === "'") return written.slice(1, -1).replaceAll("''", "'")
  return written[0] === '"' ? written.slice(1, -1) : written
}

/** Whether the member could be added: an item to a list, or a key that is new to a table. */
const add = (owner: Collection, key: string | undefined, member: unknown): boolean => {
  if (Array.isArray(owner)) return key === undefined && typeof member === "string" && owner.push(member) > 0
  if (key === undefined || key === "__proto__" || Object.hasOwn(owner, key)) return false
  owner[key] = member
  return true
}

/** `{a: b, c: d}` or `[a, b]`, with nothing nested. */
const flowCollection = (written: string): Collection | undefined => {
  const collection: Collection = written[0] === "{" ? {} : []
  for (flowMember.lastIndex = 1; flowMember.lastIndex < written.length - 1; ) {
    const parts = flowMember.exec(written)
    if (parts === null || !add(collection, parts[1] && textOf(parts[1]), textOf(parts[2] ?? ""))) return undefined
  }
  return collection
}

/** The lines of a `|-` text that starts at this line, unless it has an indentation or an opening of its own. */
const literalLines = (lines: ReadonlyArray<string>, start: number, depth: number) => {
  const indent = "  ".repeat(depth)
  if (lines[start]?.search(/[^ ]/) !== indent.length) return undefined
  let end = start
  while (lines[end] === "" || lines[end]?.startsWith(indent)) end++
  while (lines[end - 1] === "") end--
  const next = lines[end]
  return next?.startsWith(indent.slice(1))
    ? undefined
    : lines.slice(start, end).map((line) => line.slice(indent.length))
}

/**
 * The one table of a text, as YAML's failsafe schema gives it. Undefined at the first thing that is written in another
 * way, be it valid or not: a full parser must then have the say.
 */
export const readPlainYaml = (text: string): Readonly<Table> | undefined => {
  if (unusualCharacter.test(text) || text.includes(" \n") || text.endsWith(" ")) return undefined
  const top: Table = {}
  const open: Array<Collection> = [top]
  /** The key of the line before, if that had no value. */
  let opening: string | undefined
  const lines = text.split("\n")
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ""
    if (line === "") continue
    const parts = statement.exec(line)
    if (parts === null) {
      if (filler.test(line)) continue
      return undefined
    }
    const depth = (parts[1]?.length ?? 0) / 2
    const key = parts[3] && textOf(parts[3])
    const above = open[depth - 1]
    if (depth === open.length && opening !== undefined && above !== undefined && !Array.isArray(above)) {
      const collection = key === undefined ? [] : {}
      above[opening] = collection
      open.push(collection)
    }
    while (open.length > depth + 1) open.pop()
    const scalar = parts[2] ?? parts[4]
    let member: string | Collection | null | undefined = scalar === undefined ? null : textOf(scalar)
    if (parts[5] !== undefined) member = flowCollection(parts[5])
    else if (parts[6] !== undefined) {
      const literal = literalLines(lines, at + 1, depth + 1)
      member = literal?.join("\n")
      at += literal?.length ?? 0
    }
    const owner = open[depth]
    if (member === undefined || owner === undefined || !add(owner, key, member)) return undefined
    opening = member === null ? key : undefined
  }
  return Object.keys(top).length === 0 ? undefined : top
}

import { Result } from "effect"
import { type ParseEntry, parse } from "shell-quote"

/** shell-quote starts a comment at any `#`; a shell does so only at the start of a word. */
const innerHash = "\ue000"

/** Each comment has the rest of the line parsed again, and each command may have all of it searched. */
const mostParsed = 1_000_000
const mostCommands = 1000

const tokenise = (line: string): ReadonlyArray<ParseEntry> | undefined => {
  const tokens: Array<ParseEntry> = []
  let parsedLength = 0
  // Variables stay visible as `$NAME`, since their values are not known here.
  for (let rest: string | undefined = line; rest !== undefined; ) {
    parsedLength += rest.length
    if (parsedLength > mostParsed) return undefined
    const parsed: ReadonlyArray<ParseEntry> = parse(rest, (name) => `$${name}`)
    rest = undefined
    for (const token of parsed) {
      if (typeof token === "string" || !("comment" in token)) tokens.push(token)
      else rest = token.comment.replace(/^.*/, ";")
    }
  }
  return tokens
}

/** The words of each simple command in a shell line, without redirections. Undefined when it cannot be read. */
export const simpleCommands = (line: string): ReadonlyArray<ReadonlyArray<string>> | undefined => {
  const prepared = line
    .replace(/\\\r?\n/g, "")
    .replace(/\r?\n/g, " ;\n")
    .replace(/(?<=[^\s;&|(])#/g, innerHash)
    .replace(/(?<=\s)\d(?=[<>])/g, "")
  const tokens = Result.getOrUndefined(Result.try(() => tokenise(prepared)))
  if (tokens === undefined) return undefined
  const commands: Array<Array<string>> = [[]]
  let redirected = false
  for (const token of tokens) {
    const word = typeof token === "string" ? token : "pattern" in token ? token.pattern : undefined
    const operator = typeof token !== "string" && "op" in token ? token.op : ""
    // A here-string may be a script, so it stays among the words.
    const redirects = word === undefined && /^&?[<>]+[&|]?$/.test(operator)
    if (word !== undefined && !redirected) commands.at(-1)?.push(word.replaceAll(innerHash, "#"))
    if (word === undefined && !redirects) commands.push([])
    redirected = redirects && operator !== "<<<"
  }
  const filled = commands.filter(({ length }) => length > 0)
  return filled.length > mostCommands ? undefined : filled
}

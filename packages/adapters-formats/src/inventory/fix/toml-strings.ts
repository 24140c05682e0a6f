/** A string value of a TOML document. Arrays add no step to its path. */
export interface TomlString {
  readonly path: ReadonlyArray<string>
  /** As written, without its quotes. */
  readonly value: string
  readonly start: number
}

const token = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w-]+|[\n[\]{}=,]/g

const unquoted = (word: string): string => (/^["']/.test(word) ? word.slice(1, -1) : word)

/** Real manifests nest five deep. */
const maxDepth = 32

/** The library that parses TOML tells no positions, and an edit needs them. It has checked the syntax by now. */
export const tomlStrings = (text: string): ReadonlyArray<TomlString> => {
  const found: Array<TomlString> = []
  const open: Array<{ readonly path: ReadonlyArray<string>; readonly isArray: boolean }> = []
  let [table, key]: [ReadonlyArray<string>, Array<string>] = [[], []]
  let state: "key" | "header" | "value" = "key"
  for (const { 0: word, index } of text.matchAll(token)) {
    const inner = open.at(-1)
    const pathHere = () => [...(inner?.path ?? table), ...key].slice(0, maxDepth)
    if (word.startsWith("#") || (word === "\n" && inner)) continue
    if (word === "\n" || word === ",") {
      if (state === "header") table = key
      ;[key, state] = [[], inner?.isArray ? "value" : "key"]
    } else if (word === "=") state = "value"
    else if (word === "[" && state !== "value") state = "header"
    else if (word === "[" || word === "{") {
      open.push({ path: pathHere(), isArray: word === "[" })
      ;[key, state] = [[], word === "[" ? "value" : "key"]
    } else if (word === "]" || word === "}") open.pop()
    else if (state !== "value" && key.length < maxDepth) key.push(unquoted(word))
    else if (/^["']/.test(word)) found.push({ path: pathHere(), value: unquoted(word), start: index + 1 })
  }
  return found
}

import { SaxesParser } from "saxes"

export interface XmlElement {
  /** The names from the root down to it, as in `project/parent`. */
  readonly path: string
  readonly line: number
  readonly text: string
  /** Its attributes and the text of its children, which build files use alike. Keys are in lower case. */
  readonly values: ReadonlyMap<string, string>
  /** The values of the elements that it lies in. */
  readonly outer: ReadonlyArray<ReadonlyMap<string, string>>
}

const maxDepth = 64

/** The elements of the given names. */
export const xmlElements = (text: string, names: RegExp): ReadonlyArray<XmlElement> => {
  const found: Array<XmlElement> = []
  const open: Array<{
    readonly name: string
    readonly line: number
    readonly values: Map<string, string>
    text: string
  }> = []
  const parser = new SaxesParser()
  parser.on("error", (error) => {
    // Maven knows HTML's entities, as in a developer's name.
    if (!error.message.includes("undefined entity")) throw error
  })
  const blankLines = text.slice(0, text.length - text.trimStart().length).split("\n").length - 1
  let line = 0
  parser.on("opentagstart", () => {
    // The parser has read the character after the name, which may be a line's end.
    line = blankLines + parser.line - Number(parser.column === 0)
  })
  parser.on("opentag", ({ name, attributes }) => {
    const values = new Map(Object.entries(attributes).map(([key, value]) => [key.toLowerCase(), value]))
    if (open.push({ name, line, values, text: "" }) > maxDepth)
      throw new Error(`it is more than ${maxDepth} levels deep`)
  })
  parser.on("text", (content) => {
    const element = open.at(-1)
    if (element !== undefined) element.text += content
  })
  parser.on("closetag", () => {
    const element = open.pop()
    if (element === undefined) return
    open.at(-1)?.values.set(element.name.toLowerCase(), element.text.trim())
    if (names.test(element.name))
      found.push({
        path: [...open, element].map(({ name }) => name).join("/"),
        line: element.line,
        text: element.text.trim(),
        values: element.values,
        outer: open.map(({ values }) => values),
      })
  })
  parser.write(text.trimStart()).close()
  return found
}

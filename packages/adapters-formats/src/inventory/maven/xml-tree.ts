import { SaxesParser } from "saxes"

export interface XmlNode {
  readonly name: string
  readonly attributes: Readonly<Record<string, string>>
  /** Where its start tag opens. */
  readonly line: number
  /** Trimmed. */
  readonly text: string
  readonly children: ReadonlyArray<XmlNode>
}

const maxDepth = 64
const maxElements = 1_000_000

/** Old POMs declare the letters of their authors' names. Any other entity may expand without bound, or name a file. */
const entityBeyondOneLetter = /<!ENTITY(?!\s+\w+\s+["']&#\w+;["'])/

/** The root element of a file of Maven or Gradle. Throws, with the line, if the text is no XML or is past a limit. */
export const readXmlTree = (text: string, rootName: string): XmlNode => {
  const open: Array<Omit<XmlNode, "text" | "children"> & { text: string; readonly children: Array<XmlNode> }> = []
  const roots: Array<XmlNode> = []
  const content = text.trimStart()
  const linesSkipped = text.slice(0, text.length - content.length).split("\n").length - 1
  const parser = new SaxesParser()
  let [line, elements] = [1, 0]
  const refuse = (cause: string): never => {
    throw new Error(`line ${parser.line + linesSkipped}: ${cause}`)
  }
  const append = (more: string): void => {
    const element = open.at(-1)
    if (element !== undefined) element.text += more
  }
  parser.on("error", ({ message }) => {
    // Maven knows HTML's entities, as in a developer's name.
    if (!message.includes("undefined entity")) refuse(message.replace(/^\d+:\d+: |\.$/g, ""))
  })
  parser.on("doctype", (doctype) => entityBeyondOneLetter.test(doctype) && refuse("it declares XML entities"))
  parser.on("opentagstart", () => {
    // The parser has read one character past the name, which may be a line end.
    line = parser.line + linesSkipped - (parser.column === 0 ? 1 : 0)
  })
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 0 && name !== rootName) refuse(`its root element is not <${rootName}>`)
    if (++elements > maxElements) refuse(`it has more than ${maxElements} elements`)
    if (open.push({ name, attributes, line, text: "", children: [] }) > maxDepth)
      refuse(`it is more than ${maxDepth} levels deep`)
  })
  parser.on("text", append)
  parser.on("cdata", append)
  parser.on("closetag", () => {
    const element = open.pop()
    if (element === undefined) return
    element.text = element.text.trim()
    ;(open.at(-1)?.children ?? roots).push(element)
  })
  parser.write(content).close()
  return roots[0] ?? refuse("it has no root element")
}

/** The elements at the end of a path of names. `*` stands for any name. */
export const elementsAt = (node: XmlNode | undefined, ...path: ReadonlyArray<string>): ReadonlyArray<XmlNode> =>
  path.reduce<ReadonlyArray<XmlNode>>(
    (nodes, name) => nodes.flatMap(({ children }) => children.filter((child) => name === "*" || child.name === name)),
    node === undefined ? [] : [node],
  )

export const childOf = (node: XmlNode | undefined, name: string): XmlNode | undefined =>
  node?.children.find((child) => child.name === name)

/** Undefined for an element that is absent or empty. */
export const textOf = (node: XmlNode | undefined, name: string): string | undefined =>
  childOf(node, name)?.text || undefined

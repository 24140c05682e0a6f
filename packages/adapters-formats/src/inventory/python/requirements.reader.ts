import { parsedOnce, type Reader } from "../reader.ts"
import { logicalLines, readLine, requirementStatements } from "./requirement-lines.ts"
import { manifestsNamedIn, requirementEntries } from "./requirements-graph.ts"

const lengthToRecogniseBy = 32 * 1024

const isUnreadable = (line: string): boolean =>
  readLine(line).some((entry) => entry.kind === "unchecked" && entry.gap === "unreadable_entry")

/** Also matches the forms that conda and `pip list` write. They cannot be read, but show that the file is not prose. */
const namesAVersion = /^[\w.,[\]-]+(\s*[=<>~!]=?\s*[\d$]|\s+\d\S*$|\s*@\s*\S+:)|^(-[rce]\b|--\w|\w+\+\w+:)/

const isSentence = (line: string): boolean => line.split(/\s+/).length > 2 && isUnreadable(line)

const statementsOf = parsedOnce(({ text }) => requirementStatements(text))

export const requirements: Reader = {
  format: "requirements.txt",
  paths: /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/i,
  entryMark: /^[ \t]*(?!--hash)[^\s#]/,
  mayBeEmpty: true,
  // The format has no marker, so most lines must fit, and one must be more than a bare word.
  recognises: ({ text }) => {
    const lines = logicalLines(text.slice(0, lengthToRecogniseBy))
    const readable = lines.filter((line) => !isUnreadable(line))
    return (
      readable.length * 2 >= lines.length && readable.some((line) => /^-[rc]|^[^=]*[\w\]]\s*[=<>~]=\s*\d/.test(line))
    )
  },
  // pip would read any lone word as a requirement, but in a text document it is a heading.
  isForeign: ({ text }) => {
    const lines = logicalLines(text)
    const words = lines.filter((line) => !isUnreadable(line))
    const sentences = lines.filter(isSentence)
    return sentences.length > 0 && sentences.length >= words.length && !lines.some((line) => namesAVersion.test(line))
  },
  companions: (content) => manifestsNamedIn(statementsOf(content)),
  read: (content) => {
    if (content.text.trimEnd().endsWith("\\")) throw new Error("the last line is continued, but nothing follows")
    const statements = statementsOf(content)
    if (statements.length > 0 && statements.every(({ text }) => isUnreadable(text)))
      throw new Error("no line is a requirement")
    return requirementEntries(statements, content)
  },
}

import { type Fields, fieldsOf } from "../../packages/registry-fields.ts"
import { DocumentTooLarge } from "./dialect.ts"
import type { Page } from "./rows.ts"

/** Some of a packument's fields. Its `versions` may be spread over many parts. */
type Part = Fields

const [quote, backslash, comma] = [0x22, 0x5c, 0x2c]
const opens = (byte: number | undefined): boolean => byte === 0x7b || byte === 0x5b
const closes = (byte: number | undefined): boolean => byte === 0x7d || byte === 0x5d

/** Text up to the next bracket that is outside a string, or up to a string that does not end in this text. */
const withoutBrackets = /[^"{}[\]]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"{}[\]]*)*/sy

/** Inside a member only brackets matter, and a regular expression finds them faster than a loop over the bytes. */
const nextBracket = (text: string, from: number): number => {
  withoutBrackets.lastIndex = from
  withoutBrackets.test(text)
  return withoutBrackets.lastIndex
}

const startOfVersions = /^\s*"versions"\s*:\s*\{$/
const longestStart = 100
/** The largest real member is the `time` of a package with ten thousand versions, at under 1 MiB. */
const longestMember = 32 * 2 ** 20

/**
 * Cuts the text between members, of the packument and of its `versions`, and leaves each cut to `JSON.parse`. A parser
 * that streams tokens takes many times as long, and one that does not needs several times the document's size.
 */
const cutter = () => {
  let [held, heldBytes]: [Array<Buffer>, number] = [[], 0]
  let [depth, inString, escaped, inVersions, ended] = [0, false, false, false, false]

  const cut = (chunk: Buffer): ReadonlyArray<Part> => {
    const parts: Array<Part> = []
    // One character for each byte, so that positions agree.
    const text = chunk.toString("latin1")
    let from = 0
    const upTo = (end: number): string => Buffer.concat([...held, chunk.subarray(from, end)]).toString()
    const dropThrough = (at: number): void => {
      held = []
      heldBytes = 0
      from = at + 1
    }
    const endMember = (at: number): void => {
      const member = fieldsOf(JSON.parse(`{${upTo(at)}}`))
      parts.push(inVersions ? { versions: member } : member)
      dropThrough(at)
    }
    for (let at = 0; at < chunk.length; at++) {
      if (!inString && depth > (inVersions ? 2 : 1)) at = nextBracket(text, at)
      const byte = chunk[at]
      if (inString) {
        inString = escaped || byte !== quote
        escaped = !escaped && byte === backslash
      } else if (byte === quote) inString = true
      else if (byte === comma && depth === (inVersions ? 2 : 1)) endMember(at)
      else if (opens(byte)) {
        depth++
        if (ended) throw new Error("text after the end")
        const entersVersions = depth === 2 && heldBytes + at - from < longestStart && startOfVersions.test(upTo(at + 1))
        if (depth === 1 || entersVersions) dropThrough(at)
        inVersions ||= entersVersions
      } else if (closes(byte) && --depth <= (inVersions ? 1 : 0)) {
        endMember(at)
        inVersions = false
        ended = depth === 0
      }
    }
    held.push(chunk.subarray(from))
    heldBytes += chunk.length - from
    if (heldBytes > longestMember) throw new DocumentTooLarge(`has a field of over ${longestMember / 2 ** 20} MiB`)
    return parts
  }
  return { cut, isWhole: () => ended && depth === 0 }
}

export async function* partsOf(page: Page): AsyncIterable<Part> {
  if (typeof page.content === "string") return yield fieldsOf(JSON.parse(page.content))
  const { cut, isWhole } = cutter()
  for await (const chunk of page.content) yield* cut(chunk)
  if (!isWhole()) throw new Error("cut short")
}

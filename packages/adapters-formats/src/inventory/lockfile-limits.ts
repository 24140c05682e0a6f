import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { fileJsonLimits, jsonExcess } from "@glacis/domain/kernel/json-limits"
import { plural } from "@glacis/domain/kernel/text"
import type { Reader } from "./reader.ts"

export const maxLockfileEntries = 100_000

/** More than a real file of the largest size has. */
export const maxLockfileLines = 3_000_000

/** Line-based formats go through regular expressions, which must not meet megabytes on one line. */
export const maxLineLength = 20_000

/** In SPDX these are no packages, and a container image has very many. */
const mayBeLonger = /(files|relationships)"\s*:\s*$/i

/** Why a file is refused: a sentence, or the limit on entries, which an upload answers with a status of its own. */
export type Cause = string | { readonly mostEntries: number }

export const describeCause = (cause: Cause): string =>
  typeof cause === "string" ? cause : `has more than the limit of ${plural(cause.mostEntries, "entry", "entries")}`

export const opensAsJson = (text: string): boolean => /^\s*(\{|\[\s*[{\]"])/.test(text)

export const opensAsBom = (text: string): boolean =>
  /^\s*</.test(text) && /<(\w+:)?bom\s[^<>]*cyclonedx\.org\/schema\/bom/.test(text.slice(0, 8192))

export const hasMoreEntries = (text: string, most: number, reader: Reader | undefined): boolean => {
  if (reader?.entryMark === undefined) return false
  const each = new RegExp(reader.entryMark, "gm")
  let count = 0
  while (count <= most && each.test(text)) count++
  return count > most
}

const lineExcess = (text: string, longest: number): string | undefined => {
  if (text.length <= Math.min(longest, maxLockfileLines)) return undefined
  const lineEnd = /\r\n?|\n|$/g
  for (let [start, lines] = [0, 1]; start < text.length && lineEnd.test(text); start = lineEnd.lastIndex, lines++) {
    if (lines > maxLockfileLines) return `has more than the limit of ${plural(maxLockfileLines, "line")}`
    if (lineEnd.lastIndex - start > longest + "\r\n".length) {
      return `has a line of more than ${plural(longest, "character")}, which no lockfile has`
    }
  }
  return undefined
}

/** Says which limit a file exceeds, as far as that shows without parsing it, since no parser can be stopped halfway. */
export const excessOf = (text: string, mostEntries: number, named: Reader | undefined): Cause | undefined => {
  const longestLine = opensAsBom(text) ? maxLockfileBytes : maxLineLength
  const cause = (): Cause => ({ mostEntries })
  if (!opensAsJson(text)) return hasMoreEntries(text, mostEntries, named) ? cause() : lineExcess(text, longestLine)
  const members = { most: mostEntries, except: mayBeLonger, cause }
  return jsonExcess(text, { ...fileJsonLimits, members }) ?? lineExcess(text, maxLockfileBytes)
}

import type { TextQuery } from "@glacis/domain/intel/cve/search/cve-search"

/** Estimates for a text search, as shares of all CVEs. They choose the query plan, and never change the result. */
export interface TextOdds {
  readonly matching: number
  /** Those that the trigram index cannot rule out, and which are then read one by one. */
  readonly candidates: number
}

/** Only this much of the text is looked up in the index: each further trigram costs a pass and narrows little. */
export const indexedLength = 32

const wordsOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, " ")

/** The index cuts words apart, so no trigram has a gap in its middle. */
const trigramsOf = (words: string): ReadonlyArray<string> =>
  Array.from(words.matchAll(/(?=(.[^ ].))/gu), ([, trigram = ""]) => trigram)

/** Judges queries by a sample of `cve_text`. The planner's own guess costs seconds when it is wrong. */
export const oddsFrom = (sample: ReadonlyArray<{ readonly id: string; readonly text: string }>) => {
  const rows = sample.map(({ id, text }) => ({ id, text, words: ` ${wordsOf(text)}` }))
  const shareOf = (fits: (row: (typeof rows)[number]) => boolean): number =>
    rows.filter(fits).length / Math.max(rows.length, 1)

  return ({ text, wholeWord, idPrefix }: TextQuery): TextOdds => {
    const sought = wholeWord ? `\t${text.toLowerCase()}\t` : text.toLowerCase()
    const trigrams = trigramsOf(wordsOf(sought.slice(0, indexedLength)))
    const hasPrefix = (id: string): boolean => idPrefix !== undefined && id.startsWith(idPrefix)
    return {
      matching: shareOf((row) => hasPrefix(row.id) || row.text.includes(sought)),
      candidates:
        trigrams.length === 0
          ? 1
          : shareOf(({ id, words }) => hasPrefix(id) || trigrams.every((trigram) => words.includes(trigram))),
    }
  }
}

import { Schema } from "effect"

/** One setting that was changed in a file, with all that it takes to change it back. */
export const Edit = Schema.Struct({
  /** Matches the setting with its whole value and its line end, or one address in a value. */
  pattern: Schema.String,
  /** What stood at each match, in order. Empty where the setting was added. */
  previous: Schema.Array(Schema.String),
})
export type Edit = typeof Edit.Type

export interface Change {
  /** Matches the start of the setting's line. */
  readonly key: string
  readonly line: (previous: string) => string
  /** Whether its value may go on in lines that are indented or are list items. */
  readonly continues?: true
}

const settingsMatching = (pattern: string): RegExp => new RegExp(pattern, "gm")

/**
 * Changes a setting where it stands and leaves every other byte alone. Comments cannot mark it: `npm login` and
 * `pip config` rewrite their files without them. If the section that starts at `home` lacks it, it is added there.
 */
export const applyChange = (text: string, home: number, { key, line, continues }: Change) => {
  const pattern = `(?<=^\\uFEFF?)${key}.*${continues ? "(?:\\r?\\n[ \\t-].*)*" : ""}(?:\\r?\\n)?`
  const matches = [...text.matchAll(settingsMatching(pattern))]
  const length = text.slice(home).search(/^\[|(?![\s\S])/m)
  const isSet = matches.some(({ index }) => index >= home && index <= home + length)
  const replaced = (part: string): string => part.replace(settingsMatching(pattern), (old) => `${line(old)}\n`)
  const previous = matches.map(([old]) => old)
  if (!isSet) previous.splice(matches.filter(({ index }) => index < home).length, 0, "")
  return {
    text: replaced(text.slice(0, home)) + (isSet ? "" : `${line("")}\n`) + replaced(text.slice(home)),
    edit: { pattern, previous } satisfies Edit,
  }
}

const escaped = (text: string): string => text.replace(/[^\w/-]/g, (mark) => `\\${mark}`)

/** Puts one address in the place of another, wherever it stands as a whole value. Undefined if it stands nowhere. */
export const swapAddress = (text: string, from: string, to: string) => {
  const whole = (address: string): string => `${escaped(address)}(?=["',\\s\\]}]|$)`
  const previous = text.match(settingsMatching(whole(from)))
  if (previous === null) return undefined
  const edit: Edit = { pattern: whole(to), previous: [...previous] }
  return { text: text.replace(settingsMatching(whole(from)), () => to), edit }
}

export const undoEdits = (text: string, edits: ReadonlyArray<Edit>): string =>
  edits.reduceRight((current, { pattern, previous }) => {
    const earlier = previous.values()
    return current.replace(settingsMatching(pattern), (ours, index: number) => {
      const old = earlier.next().value ?? ours
      // It may have been the file's last line then, and be no longer.
      const lacksLineEnd = old !== "" && !old.endsWith("\n") && ours.endsWith("\n")
      return lacksLineEnd && index + ours.length < current.length ? `${old}\n` : old
    })
  }, text)

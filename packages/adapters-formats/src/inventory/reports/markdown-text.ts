const longestText = 200
const maxParts = 9

/** Controls, direction marks and invisible characters. */
const unseen = /[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu

const onOneLine = (text: string): string => {
  const characters = [
    ...text
      .slice(0, 4 * longestText)
      .replace(/\s+/g, " ")
      .replace(unseen, "\ufffd")
      .trim(),
  ]
  return characters.length > longestText ? `${characters.slice(0, longestText).join("")}…` : characters.join("")
}

/**
 * Text from a feed or a file, fit for a table's cell. Backslashes would not stop a code host from linking an address,
 * a `@name` or a `#1`, and a code span does.
 */
export const code = (text: string): string => {
  const shown = onOneLine(text).replaceAll("`", "'").replace(/\\*\|/g, "\\|")
  return shown === "" ? "" : `\`${shown}\``
}

/** Words, numbers and the marks between them, in which no markup, address or mention can be spelt. */
const isHarmless = (text: string): boolean =>
  /^(?:[\p{L}\d ,;()'"/-]|\.(?![\p{L}/])|:(?= )|(?<=\p{L})_(?=\p{L}))*$/u.test(text)

/** As `code`, but an ordinary sentence stays as it is. */
export const prose = (text: string): string => {
  const line = onOneLine(text)
  return isHarmless(line) ? line : code(text)
}

/** A sentence of Glacis's, which puts commands in backticks and may quote a file's name. */
export const withCommands = (text: string): string =>
  text
    .split("`", maxParts)
    .map((part, index) => (index % 2 === 1 ? code(part) : prose(part)))
    .filter(Boolean)
    .reduce((line, part) => (line === "" || /^[.,;)]( |$)/.test(part) ? line + part : `${line} ${part}`), "")

import { Result } from "effect"

/** Spreadsheets run a cell that starts like this, and show it as text when an apostrophe comes first. */
const formulaStart = /^'*[=+\-@\t\r＝＋－＠]/

export const escapeCell = (text: string): string => (formulaStart.test(text) ? `'${text}` : text)

export const unescapeCell = (text: string): string =>
  text.startsWith("'") && formulaStart.test(text) ? text.slice(1) : text

/** Turns a cell that is not blank into what JSON would hold, or says what is wrong with it. */
export type CellReader = (cell: string) => Result.Result<unknown, string>

export const asText: CellReader = Result.succeed

/** A word that stands for a value of its own, beside what the reader takes. */
export const except =
  (word: RegExp, value: unknown, reader: CellReader): CellReader =>
  (cell) =>
    word.test(cell) ? Result.succeed(value) : reader(cell)

export const asWord: CellReader = (cell) => Result.succeed(cell.toLowerCase().replace(/[\s-]+/g, "_"))

export const asBoolean: CellReader = (cell) => {
  if (/^(true|yes|y|1|wahr|vrai|verdadero)$/i.test(cell)) return Result.succeed(true)
  return /^(false|no|n|0|falsch|faux|falso)$/i.test(cell) ? Result.succeed(false) : Result.fail("is not true or false")
}

export const asWholeNumber: CellReader = (cell) =>
  /^\d+([.,]0{1,2})?$/.test(cell)
    ? Result.succeed(Number.parseInt(cell, 10))
    : Result.fail("is not a whole number without separators")

const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

const monthNamed = (name: string): number => months.indexOf(name.slice(0, 3).toLowerCase()) + 1

type Day = readonly [year: number, month: number, day: number]

const dayOf = (text: string): Result.Result<Day, string> => {
  const [a = "", b = "", c = "", ...more] = text.split(/[\s,./-]+/)
  const [first, second, year] = [Number(a), Number(b), Number(c)]
  if (/^\d{4}$/.test(a) && more.length === 0) return Result.succeed([first, second, Number(c)])
  if (!/^\d{4}$/.test(c) || more.length > 0) return Result.fail("is no date with a full year. Write it as 2030-01-31")
  if (monthNamed(a) > 0) return Result.succeed([year, monthNamed(a), second])
  if (monthNamed(b) > 0) return Result.succeed([year, monthNamed(b), first])
  if (text.includes(".") || first > 12 || first === second) return Result.succeed([year, second, first])
  return second > 12
    ? Result.succeed([year, first, second])
    : Result.fail("could have the day or the month first. Write it as 2030-01-31")
}

const timeAtEnd = /[T\s](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AP]M)? ?(?:UTC|(Z|[+-]\d\d:?\d\d))?$/i

const twoDigits = (number: number): string => String(number).padStart(2, "0")

export const asInstant: CellReader = (cell) => {
  const [time = "", hour = "0", minutes = ":00", half, zone = "Z"] = timeAtEnd.exec(cell) ?? []
  const hours = half === undefined ? Number(hour) : (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)
  return Result.map(
    dayOf(cell.slice(0, cell.length - time.length).trim()),
    (day) => `${day.map(twoDigits).join("-")}T${twoDigits(hours)}${minutes}${zone.toUpperCase()}`,
  )
}

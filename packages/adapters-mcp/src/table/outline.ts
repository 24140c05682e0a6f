import { Predicate } from "effect"
import { bullets, clauses, firstOf, lines, type Markdown, md } from "./markdown.ts"

const shownItems = 12

/** Drops containers that the caller's tier left empty. An empty list stays, since it means "none". */
const filledEntries = (value: object): ReadonlyArray<readonly [string, unknown]> =>
  Object.entries(value).filter(([, field]) => !Predicate.isObject(field) || Object.keys(field).length > 0)

const isScalar = (value: unknown): value is string | number | boolean =>
  Predicate.isString(value) || Predicate.isNumber(value) || Predicate.isBoolean(value)

/** Any JSON on one line. */
export const inline = (value: unknown): Markdown => {
  if (Array.isArray(value))
    return value.length === 0 ? md`none` : md`[${clauses(...firstOf(value, shownItems, inline))}]`
  if (!Predicate.isObject(value)) return md`${isScalar(value) ? value : null}`
  return clauses(
    ...filledEntries(value).map(([name, field]) =>
      Predicate.isObject(field) ? md`${name} (${inline(field)})` : md`${name} ${inline(field)}`,
    ),
  )
}

const holdsRecords = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.some(Predicate.isObject)
    : Predicate.isObject(value) && Object.values(value).some(holdsRecords)

/**
 * A generic rendering, for replies that vary too much for wording of their own: a line for each field, and for each
 * record of a list.
 */
export const outline = (value: object): Markdown =>
  bullets(
    filledEntries(value).map(([name, field]) => {
      if (!holdsRecords(field) || !Predicate.isObjectOrArray(field)) return md`${name}: ${inline(field)}`
      return lines(md`${name}:`, Array.isArray(field) ? bullets(firstOf(field, shownItems, inline)) : outline(field))
    }),
  )

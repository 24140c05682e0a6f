import { Schema } from "effect"

/** Text from a user. The database can hold neither NUL nor half a surrogate pair, so both are refused at the edge. */
export const Text = (maxLength: number): Schema.String =>
  Schema.String.check(
    Schema.isMaxLength(maxLength),
    Schema.makeFilter((text: string) => !/[\0\p{Surrogate}]/u.test(text) || "Expected valid text without NUL"),
  )

export const FilledText = (maxLength: number): Schema.String =>
  Text(maxLength).check(Schema.makeFilter((text: string) => text.trim() !== "" || "Expected text that is not blank"))

/** A field of an input that may be left out, or be null. */
export const Optional = <Value extends Schema.Top>(value: Value) => Schema.optionalKey(Schema.NullOr(value))

export const Uuid = Schema.String.check(Schema.isGUID())

/** An ISO 8601 instant in UTC, as `Date.toISOString` writes it. */
export const Instant = Schema.String.annotate({ format: "date-time" })

/** The epoch milliseconds that a year of four digits can spell. */
export const timeRange = { minimum: Date.parse("0001-01-01T00:00:00Z"), maximum: Date.parse("9999-01-01T00:00:00Z") }

export const toInstant = (epochMillis: number): string => new Date(epochMillis).toISOString()

/** Orders by code unit, so that results do not depend on the machine's locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** Without Intl, whose first use costs a command about 10 ms. */
const withCommas = (count: number): string => String(count).replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ",")

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${withCommas(count)} ${count === 1 ? one : many}`

/** Starts every text of the sample. */
export const sampleLabel = "[Sample data] "

import { timeRange } from "@glacis/domain/kernel/text"
import { Predicate } from "effect"

export type Fields = Readonly<Record<string, unknown>>

export const fieldsOf = (value: unknown): Fields => (Predicate.isObject(value) ? value : {})

/** Publishers have put every kind of value into every field, so only text counts, and only so much of it. */
export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() !== "" ? value.trim().slice(0, 300) : undefined

/** No package is older. Mirrors and build tools write 1970 or 1985 where they have no date. */
const earliestDate = Date.UTC(2000, 0, 2)

/** Registries mean UTC where they name no zone. */
export const timeOf = (value: unknown): number | undefined => {
  const time = typeof value === "string" ? Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value) : Number.NaN
  return time >= earliestDate ? Math.min(time, timeRange.maximum) : undefined
}

export const earliest = (times: ReadonlyArray<number | undefined>): number | undefined =>
  times.flatMap((time) => time ?? []).sort((a, b) => a - b)[0]

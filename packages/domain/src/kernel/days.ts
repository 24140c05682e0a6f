import { toInstant } from "./text.ts"

const dayMillis = 86_400_000

/** Days are UTC, and written `2025-06-01`, so that they compare as text. */
export const dayOf = (epochMillis: number): string => toInstant(epochMillis).slice(0, 10)

export const addDays = (day: string, count: number): string => dayOf(Date.parse(day) + count * dayMillis)

export const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / dayMillis

export const isDay = (text: string): boolean =>
  /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true

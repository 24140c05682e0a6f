const locale = "en-GB"

/** Stands where a value is not known, which is never shown as zero. */
export const unknown = "–"

export const count = (value: number): string => value.toLocaleString(locale)

/** `counted(2, "advisory", "advisories")` is "2 advisories". */
export const counted = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`

/** A probability from 0 to 1. Rounding never makes it look certain or impossible. */
export const percent = (fraction: number | null | undefined): string => {
  if (fraction === null || fraction === undefined) return unknown
  if (fraction > 0 && fraction < 0.001) return "<0.1%"
  return fraction > 0.999 && fraction < 1 ? ">99.9%" : `${(fraction * 100).toFixed(1)}%`
}

/** Feeds date things in UTC, so a day reads the same in every time zone. */
export const day = (date: string | null | undefined): string =>
  date ? new Date(date).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" }) : unknown

/** In the reader's time zone. */
export const moment = (instant: string | null | undefined): string =>
  instant ? new Date(instant).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }) : unknown

const units = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const

/** "3 hours ago", or "in 2 days". */
export const relative = (instant: string, now = Date.now()): string => {
  const seconds = (Date.parse(instant) - now) / 1000
  const unit = units.find(([, length]) => Math.abs(seconds) >= length)
  // What was just made to last a week does not end "in 6 days".
  const whole = seconds > 0 ? Math.round : Math.trunc
  return unit ? new Intl.RelativeTimeFormat(locale).format(whole(seconds / unit[1]), unit[0]) : "just now"
}

/** `ACTIVELY_EXPLOITED` becomes "Actively exploited". */
export const words = (token: string): string =>
  token.charAt(0).toUpperCase() + token.slice(1).toLowerCase().replaceAll("_", " ")

/** "a, b, and 7 more". */
export const abridged = (items: ReadonlyArray<string>, most: number): string =>
  items.slice(0, most).join(", ") + (items.length > most ? `, and ${count(items.length - most)} more` : "")

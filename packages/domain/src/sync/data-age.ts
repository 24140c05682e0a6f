import { Context, Duration } from "effect"

/** How old a source's data is. */
export interface DataAge {
  /** In epoch milliseconds: the time of a fetch, or the date that files bear. */
  readonly asOf: number
  readonly fromFiles: boolean
}

/** The operator's limit, in place of all the usual ones. */
export const StaleAfterDays = Context.Reference<number | undefined>("glacis/sync/StaleAfterDays", {
  defaultValue: () => undefined,
})

/** Replicas and upstreams disagree a little about the time. */
export const clockSkewMillis = Duration.toMillis(Duration.minutes(5))

/**
 * A time in the future means that a clock was wrong when it was written or is wrong now, so it says nothing about age.
 */
export const isInFuture = (time: number, now: number): boolean => time > now + clockSkewMillis

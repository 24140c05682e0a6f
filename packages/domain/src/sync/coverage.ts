import { Duration } from "effect"
import { Ecosystem } from "../packages/ecosystem.ts"
import { isInFuture } from "./data-age.ts"

/** Which sources are loaded, and how current they are. */
export interface Coverage {
  readonly sample: boolean
  /** When each source was last fetched whole, or the date of its files. A half-loaded source is not here. */
  readonly syncedAt: ReadonlyMap<string, number>
  /** A source that is not here has the usual limit. Times are in epoch milliseconds. */
  readonly ageing?: ReadonlyMap<string, { readonly limitDays?: number; readonly dataDate: number }>
  /** How many records each source had after its last sync. */
  readonly records?: ReadonlyMap<string, number>
}

/**
 * Whether a store lacks what a sync left, as when a host has put a store of its own in place of the one that was filled.
 * A few records may go in between, when another feed withdraws them.
 */
export const hasLostRecords = (held: number, synced: number): boolean => held < synced * 0.99

/** Whether finding nothing in a source means something. The sample stands in for NVD and KEV. */
export const isLoaded = ({ sample, syncedAt }: Coverage, source: string): boolean =>
  syncedAt.has(source) || (sample && (source === "nvd" || source === "kev"))

/** The date of a source's newest data, if it has told one. */
export const dataDateOf = ({ ageing }: Coverage, source: string): string | null => {
  const time = ageing?.get(source)?.dataDate
  return time ? new Date(time).toISOString() : null
}

export const notLoadedDetail = (what: string, sources: string): string =>
  `${what} is not loaded yet. Run \`glacis sync ${sources}\`.`

const sourceNames = new Map(Ecosystem.literals.map((ecosystem) => [ecosystem, `osv-${ecosystem.toLowerCase()}`]))

/** The name under which `Coverage` lists an ecosystem's advisories. */
export const advisorySource = (ecosystem: Ecosystem): string => sourceNames.get(ecosystem) ?? ecosystem

export const coversEcosystem = ({ syncedAt }: Coverage, ecosystem: Ecosystem): boolean =>
  syncedAt.has(advisorySource(ecosystem))

const staleAfterDays = 7

/** These sources can go a week without a new record, so their files look older than they are. */
const quietSources = new Set([
  "kev",
  ...Ecosystem.literals.filter((name) => !["npm", "PyPI", "Maven", "Go"].includes(name)).map(advisorySource),
])
const quietFilesStaleAfterDays = 30

/** The newest edition of one of these may be years old, so its date does not tell whether there is a newer one. */
const catalogues = new Set(["cwe", "capec", "attack", "attack-mappings"])

/** Infinity for data that does not go stale. */
export const staleAfterDaysOf = (source: string, fromFiles: boolean, override: number | undefined): number => {
  if (fromFiles && catalogues.has(source)) return Infinity
  return override ?? (fromFiles && quietSources.has(source) ? quietFilesStaleAfterDays : staleAfterDays)
}

/** `asOf` is the moment up to which the data is known to be current, in epoch milliseconds. */
export type Freshness = { readonly state: "missing" } | { readonly state: "fresh" | "stale"; readonly asOf: number }

export const freshnessOf = ({ syncedAt, ageing }: Coverage, source: string, now: number): Freshness => {
  const asOf = syncedAt.get(source)
  if (asOf === undefined) return { state: "missing" }
  const { limitDays = staleAfterDays, dataDate = 0 } = ageing?.get(source) ?? {}
  if (isInFuture(asOf, now)) return { state: "stale", asOf: isInFuture(dataDate, now) ? 0 : dataDate }
  return { state: now - asOf > Duration.toMillis(Duration.days(limitDays)) ? "stale" : "fresh", asOf }
}

/**
 * An ecosystem that was never synced counts as stale. With sample data none does, since that is reported separately.
 */
export const staleEcosystems = (coverage: Coverage, now: number): ReadonlyArray<Ecosystem> =>
  coverage.sample
    ? []
    : Ecosystem.literals.filter((name) => freshnessOf(coverage, advisorySource(name), now).state !== "fresh")

/** The sources that verdicts rest on. */
export const verdictSources: ReadonlyArray<string> = [...sourceNames.values(), "kev"]

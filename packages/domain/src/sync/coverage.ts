import { Duration } from "effect"
import { Ecosystem } from "../packages/ecosystem.ts"

/** What the loaded data can vouch for. */
export interface Coverage {
  readonly sample: boolean
  /** When each source was last synced whole, in epoch milliseconds. A half-loaded source is not here. */
  readonly syncedAt: ReadonlyMap<string, number>
}

/** Whether finding nothing in a source means something. The sample stands in for NVD and KEV. */
export const isLoaded = ({ sample, syncedAt }: Coverage, source: string): boolean =>
  syncedAt.has(source) || (sample && (source === "nvd" || source === "kev"))

export const notLoadedDetail = (what: string, sources: string): string =>
  `${what} is not loaded yet. Run \`glacis sync ${sources}\`.`

const sourceNames = new Map(Ecosystem.literals.map((ecosystem) => [ecosystem, `osv-${ecosystem.toLowerCase()}`]))

export const advisorySource = (ecosystem: Ecosystem): string => sourceNames.get(ecosystem) ?? ecosystem

export const coversEcosystem = ({ syncedAt }: Coverage, ecosystem: Ecosystem): boolean =>
  syncedAt.has(advisorySource(ecosystem))

export const staleAfterDays = 7

export const isStale = (syncedAt: number, now: number): boolean =>
  now - syncedAt > Duration.toMillis(Duration.days(staleAfterDays))

/** `asOf` is the moment up to which the data can vouch, in epoch milliseconds. */
export type Freshness = { readonly state: "missing" } | { readonly state: "fresh" | "stale"; readonly asOf: number }

export const freshnessOf = ({ syncedAt }: Coverage, source: string, now: number): Freshness => {
  const asOf = syncedAt.get(source)
  return asOf === undefined ? { state: "missing" } : { state: isStale(asOf, now) ? "stale" : "fresh", asOf }
}

/** One that was never synced is stale too. Sample data is reported as such instead. */
export const staleEcosystems = ({ sample, syncedAt }: Coverage, now: number): ReadonlyArray<Ecosystem> =>
  sample ? [] : Ecosystem.literals.filter((ecosystem) => isStale(syncedAt.get(advisorySource(ecosystem)) ?? 0, now))

/** Starts every text of the sample. */
export const sampleLabel = "[Sample data] "

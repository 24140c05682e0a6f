import { type Ecosystem, findEcosystem } from "@glacis/domain/packages/ecosystem"
import { advisorySource } from "@glacis/domain/sync/coverage"
import { Duration } from "effect"
import type { FeedAddress } from "./feed-access.ts"

/** The feeds that verdicts rest on, apart from their readers: a scan asks whether one is due without loading those. */

export const osvAddress = (ecosystem: Ecosystem): FeedAddress => ({
  name: advisorySource(ecosystem),
  settingsName: "osv",
  every: Duration.minutes(10),
  defaultUrl: "https://storage.googleapis.com/osv-vulnerabilities",
})

export const kevFileName = "known_exploited_vulnerabilities.json"

export const kevAddress: FeedAddress = {
  name: "kev",
  every: Duration.hours(1),
  defaultUrl: `https://www.cisa.gov/sites/default/files/feeds/${kevFileName}`,
}

export const feedsBehind = (packages: ReadonlyArray<{ readonly ecosystem: string }>): ReadonlyArray<FeedAddress> => {
  const spellings = new Set(packages.map(({ ecosystem }) => ecosystem))
  const ecosystems = new Set([...spellings].flatMap((spelling) => findEcosystem(spelling) ?? []))
  return [...[...ecosystems].map(osvAddress), kevAddress]
}

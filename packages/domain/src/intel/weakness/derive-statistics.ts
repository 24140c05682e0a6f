import { Clock, Effect, Stream } from "effect"
import { compareText, toInstant } from "../../kernel/text.ts"
import { type AttackReports, exploitedSince } from "../../packages/advisories/exploited.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import type { Derivation } from "../../sync/derivation.ts"
import { indexCwes } from "./cwe-index.ts"
import { type CountedCve, cwesOf, type ExploitedCve, startCounting } from "./statistics.ts"
import { groupsOf, threatCountsOf } from "./threat-counts.ts"
import { WeaknessStore } from "./weakness-store.ts"

const exploitationSources = ["kev", "sightings", "metasploit", "nuclei", "exploitdb", "poc-in-github"]
const dependsOn = ["cwe", "nvd", "cvelist", "epss", ...exploitationSources]

/** The list goes by KEV's day, also where a honeypot was earlier. */
const listedOn = (cve: AttackReports): string => cve.kevAddedOn ?? cve.firstHoneypotOn ?? ""

const toExploited = ({ nvdCweIds: _nvd, products: _products, allCweIds, ...cve }: CountedCve): ExploitedCve => ({
  ...cve,
  cwes: cwesOf(allCweIds),
})

const run = Effect.gen(function* () {
  const store = yield* WeaknessStore
  const coverageLookup = yield* CoverageLookup
  const { syncedAt } = yield* coverageLookup.coverage
  const catalogue = yield* store.read("cwe")
  const index = catalogue && indexCwes(catalogue)
  const loaded = dependsOn.filter((source) => (source === "cwe" ? index !== undefined : syncedAt.has(source)))

  const groups = new Map<string, ReadonlyArray<string>>()
  const counting = startCounting((cwe) => {
    const known = groups.get(cwe) ?? (index ? groupsOf(index, cwe) : [])
    groups.set(cwe, known)
    return known
  })
  const exploited: Array<ExploitedCve> = []
  yield* Stream.runForEachArray(store.cves, (cves) =>
    Effect.sync(() => {
      cves.forEach(counting.add)
      exploited.push(...cves.filter((cve) => exploitedSince(cve) !== null).map(toExploited))
    }),
  )
  exploited.sort((a, b) => compareText(listedOn(b), listedOn(a)) || compareText(b.id, a.id))

  const statistics = { ...counting.finish(), loaded, generatedAt: toInstant(yield* Clock.currentTimeMillis) }
  yield* store.write("exploited", exploited)
  yield* store.write("statistics", statistics)
  const isWhole = index !== undefined && loaded.includes("nvd") && loaded.includes("kev")
  if (isWhole && (yield* store.read("firstThreatCounts")) === undefined) {
    yield* store.write("firstThreatCounts", threatCountsOf(index, statistics))
  }
  return Object.keys(statistics.byCwe).length
})

export const cweStatistics: Derivation<WeaknessStore | CoverageLookup> = {
  name: "cwe-statistics",
  version: 2,
  dependsOn,
  run,
}

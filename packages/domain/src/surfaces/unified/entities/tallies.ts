import { Effect } from "effect"
import type { Product } from "../../../intel/cve/cve.ts"
import { requireSource } from "../../../intel/cve/cve-access.ts"
import { hasAny } from "../../../intel/exploitation/loaded.ts"
import type { CveTally } from "../../../intel/products/product-store.ts"
import { severityOfScore } from "../../../packages/advisories/severity.ts"
import type { Coverage } from "../../../sync/coverage.ts"
import { CoverageLookup } from "../../../sync/coverage-lookup.ts"
import { severityClass } from "../classes.ts"
import type { Deterministic } from "../deterministic.ts"

export const tallyFeeds = ["nvd", "cvelist", "kev", "epss"]

export const cveCoverage = Effect.andThen(
  requireSource("nvd"),
  CoverageLookup.use(({ coverage }) => coverage),
)

export const factsOfTally = (tally: CveTally, coverage: Coverage): Omit<Deterministic, "identity"> => ({
  scoring: { cvss: tally.cvss, epss: tally.epss },
  classification: {
    severity_class: tally.cves === 0 ? "NONE" : severityClass(severityOfScore(tally.cvss)),
    vulnerability_count: tally.cves,
    critical_count: tally.critical,
  },
  exploitation: hasAny(coverage, ["kev"])
    ? { kev_listed: tally.inKev > 0, kev_count: tally.inKev }
    : { kev_listed: null, kev_count: null },
  mapping: { latest_cve_ids: tally.latest },
})

/** From `vendor:product`, as it was typed. */
export const productNamed = (typed: string): Product | undefined => {
  const [, vendor, product] = /^([^:]+):(.+)$/.exec(typed.trim()) ?? []
  return vendor && product ? { vendor, product } : undefined
}

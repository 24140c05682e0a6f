import { Schema } from "effect"
import { open, visibleFrom } from "../../../kernel/shaping/visibility.ts"
import { compareText, Instant } from "../../../kernel/text.ts"
import { figuresOf } from "../cwe-statistics-view.ts"
import { percentage, rounded } from "../shaping.ts"
import type { Counts } from "../statistics.ts"
import { groupsIn } from "../threat-counts.ts"
import type { Analysis } from "./analysis.ts"

export type AnalysisDataset = "nvd" | "kev"

/** A count and the totals that it could be recomputed from are hidden together. */
export const counted = <const Fields extends Record<string, Schema.Top>>(fields: Fields) =>
  visibleFrom("enterprise", fields)

export const shareFields = { ...open({ percentage: Schema.Finite }), ...counted({ count: Schema.Int }) }

/** One decimal: with two, the steps between KEV's shares would give its size away. */
export const shareOf = (count: number, total: number) => ({ percentage: percentage(count, total, 1), count })

export const headerFields = {
  ...open({ generated_at: Instant, catalog_version: Schema.NullOr(Schema.String) }),
  ...counted({ total_classified_cves: Schema.Int }),
}

export const headerOf = ({ index, statistics }: Analysis, dataset: AnalysisDataset) => ({
  generated_at: statistics.generatedAt,
  catalog_version: index.catalogue.version,
  total_classified_cves: statistics.classified[dataset],
})

export const cweFields = {
  ...open({ rank: Schema.Int, cwe_id: Schema.String, name: Schema.NullOr(Schema.String) }),
  ...shareFields,
  ...counted({ cvss_mean: Schema.NullOr(Schema.Finite), epss_mean: Schema.NullOr(Schema.Finite) }),
}

export const toRankedCwe = (
  { index, statistics }: Analysis,
  dataset: AnalysisDataset,
  cwe: string,
  position: number,
) => {
  const figures = figuresOf(statistics, cwe)
  return {
    rank: position + 1,
    cwe_id: `CWE-${cwe}`,
    name: index.entry(cwe)?.name ?? null,
    ...shareOf(figures[dataset], statistics.classified[dataset]),
    cvss_mean: figures.cvss && rounded(figures.cvss.mean, 2),
    epss_mean: figures.epss && rounded(figures.epss.mean, 5),
  }
}

/** The CWEs that occur in a dataset, the commonest first. */
export const commonestCwes = ({ statistics }: Analysis, dataset: AnalysisDataset): ReadonlyArray<string> =>
  Object.entries(statistics.byCwe)
    .filter(([, figures]) => figures[dataset] > 0)
    .toSorted(([, a], [, b]) => b[dataset] - a[dataset])
    .map(([cwe]) => cwe)

export const ThreatMapping = Schema.Array(Schema.Struct({ ...open({ threat_class: Schema.String }), ...shareFields }))

export const threatMappingOf = ({ statistics }: Analysis, dataset: AnalysisDataset): typeof ThreatMapping.Type =>
  groupsIn(statistics, "threat_class")
    .filter((group) => group[dataset] > 0)
    .toSorted((a, b) => b[dataset] - a[dataset] || compareText(a.name, b.name))
    .map((group) => ({ threat_class: group.name, ...shareOf(group[dataset], statistics.classified[dataset]) }))

export const YearlyTrend = Schema.Array(Schema.Struct({ ...open({ year: Schema.Int }), ...shareFields }))

/** Each year's share of the CVEs that NVD classified for that year. */
export const yearlyTrendOf = ({ statistics }: Analysis, { nvdByYear }: Counts): typeof YearlyTrend.Type =>
  Object.entries(statistics.classified.nvdByYear).map(([year, total]) => ({
    year: Number(year),
    ...shareOf(nvdByYear[year] ?? 0, total),
  }))

/** How many times commoner something is among exploited CVEs than among all. */
export const baselineRatio = (part: Counts, all: Counts): number | null =>
  part.nvd === 0 || all.kev === 0 ? null : rounded((part.kev * all.nvd) / (all.kev * part.nvd), 2)

export const exploitedFields = {
  ...open({ kev_percentage: Schema.optionalKey(Schema.Finite) }),
  ...counted({ kev_count: Schema.Int, baseline_ratio: Schema.NullOr(Schema.Finite) }),
}

/** Nothing while KEV is not loaded. */
export const exploitedShareOf = ({ statistics: { classified, loaded } }: Analysis, part: Counts) =>
  loaded.includes("kev") && {
    kev_percentage: shareOf(part.kev, classified.kev).percentage,
    kev_count: part.kev,
    baseline_ratio: baselineRatio(part, classified),
  }

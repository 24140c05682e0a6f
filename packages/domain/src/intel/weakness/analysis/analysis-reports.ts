import { cweUrl } from "../catalogues.ts"
import { shortName } from "../cwe-index.ts"
import { figuresOf } from "../cwe-statistics-view.ts"
import { noCounts } from "../statistics.ts"
import { groupKey, groupsIn } from "../threat-counts.ts"
import type { Analysis } from "./analysis.ts"
import {
  baselineRatio,
  commonestCwes,
  exploitedShareOf,
  headerOf,
  shareOf,
  threatMappingOf,
  toRankedCwe,
  yearlyTrendOf,
} from "./analysis-view.ts"

const shortList = 25

const nvdReport = (analysis: Analysis) => {
  const cwes = commonestCwes(analysis, "nvd")
  const ranked = cwes.map((cwe, at) => ({ ...toRankedCwe(analysis, "nvd", cwe, at), detail_url: cweUrl(cwe) }))
  return {
    ...headerOf(analysis, "nvd"),
    top_cwes: ranked,
    top_cwes_limited: ranked.slice(0, shortList),
    threat_mapping: threatMappingOf(analysis, "nvd"),
    yearly_trends: cwes
      .slice(0, shortList)
      .map((cwe) => ({ cwe_id: `CWE-${cwe}`, years: yearlyTrendOf(analysis, figuresOf(analysis.statistics, cwe)) })),
  }
}

const top25Report = (analysis: Analysis) => {
  const [edition] = analysis.index.top25Editions
  return {
    ...headerOf(analysis, "nvd"),
    year: edition?.year ?? null,
    top_25: (edition?.memberIds ?? []).map((cwe, at) => ({
      ...toRankedCwe(analysis, "nvd", cwe, at),
      ...exploitedShareOf(analysis, figuresOf(analysis.statistics, cwe)),
      url: cweUrl(cwe),
    })),
  }
}

const kevReport = (analysis: Analysis) => {
  const { statistics } = analysis
  const hasBaseline = statistics.loaded.includes("nvd")
  const ratios = groupsIn(statistics, "threat_class").map(
    (g) => [g.name, baselineRatio(g, statistics.classified)] as const,
  )
  return {
    ...headerOf(analysis, "kev"),
    top_cwes: commonestCwes(analysis, "kev").map((cwe, at) => ({
      ...toRankedCwe(analysis, "kev", cwe, at),
      ...(hasBaseline && { baseline_ratio: baselineRatio(figuresOf(statistics, cwe), statistics.classified) }),
    })),
    threat_mapping: threatMappingOf(analysis, "kev"),
    ...(hasBaseline && { cross_dataset_analysis: Object.fromEntries(ratios) }),
  }
}

const owaspReport = (analysis: Analysis) => ({
  ...headerOf(analysis, "nvd"),
  editions: analysis.index.owaspEditions.map(({ id, year, name }) => ({
    year,
    name,
    categories: analysis.index.categoriesOfView(id).map((category, at) => {
      const counts = analysis.statistics.byGroup[groupKey("owasp", category.id)] ?? noCounts
      return {
        rank: at + 1,
        name: shortName(category),
        url: cweUrl(category.id),
        cwe_ids: category.memberIds.map((cwe) => `CWE-${cwe}`),
        ...shareOf(counts.nvd, analysis.statistics.classified.nvd),
        ...exploitedShareOf(analysis, counts),
        yearly_trend: yearlyTrendOf(analysis, counts),
      }
    }),
  })),
})

/** The replies of the analysis routes, before they are shaped. They depend on no caller. */
export const reportsOf = (analysis: Analysis) => ({
  nvd: nvdReport(analysis),
  top25: top25Report(analysis),
  kev: kevReport(analysis),
  owasp: owaspReport(analysis),
})

export type Reports = ReturnType<typeof reportsOf>

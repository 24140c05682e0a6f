import { Effect, Function as Functions, Schema, Struct } from "effect"
import { type OutputSchema, useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { cveReaders } from "../cve/cve-access.ts"
import {
  type AnalysisDataset,
  baselineRatio,
  commonestCwes,
  counted,
  cweFields,
  exploitedFields,
  exploitedShareOf,
  headerFields,
  headerOf,
  shareFields,
  shareOf,
  ThreatMapping,
  threatMappingOf,
  toRankedCwe,
  YearlyTrend,
  yearlyTrendOf,
} from "./analysis-view.ts"
import { cweUrl } from "./catalogues.ts"
import { shortName } from "./cwe-index.ts"
import { figuresOf } from "./cwe-statistics-view.ts"
import { type Analysis, analysisOver } from "./loaded.ts"
import { tieredAudience } from "./shaping.ts"
import { noCounts } from "./statistics.ts"
import { groupKey, groupsIn } from "./threat-counts.ts"

type Reply = OutputSchema & { readonly Type: object }

interface Definition<Name extends string, Output extends Reply> {
  readonly name: Name
  readonly summary: string
  readonly over: AnalysisDataset
  readonly output: Output
  readonly view: (analysis: Analysis) => Output["Type"]
}

const analysisUseCase = <Name extends string, Output extends Reply>({
  over,
  view,
  ...definition
}: Definition<Name, Output>) => {
  const keptView = Functions.memoize(view)
  return useCase({
    ...definition,
    policy: { accepts: cveReaders },
    input: Schema.Struct({}),
    audience: tieredAudience,
    run: (_input, { caller }) => Effect.map(analysisOver(caller, over), keptView),
  })
}

const shortList = 25

const LinkedCwes = Schema.Array(
  Schema.Struct({
    ...cweFields,
    ...visibleFrom("anonymous", { detail_url: Schema.String }, "enable_purple_enrichment_fields"),
  }),
)

export const getCweAnalysis = analysisUseCase({
  name: "getCweAnalysis",
  summary: "Rank weaknesses by their share of NVD's CVEs",
  over: "nvd",
  output: Schema.Struct({
    ...headerFields,
    ...open({
      top_cwes: LinkedCwes,
      top_cwes_limited: LinkedCwes,
      threat_mapping: ThreatMapping,
      yearly_trends: Schema.Array(OpenStruct({ cwe_id: Schema.String, years: YearlyTrend })),
    }),
  }),
  view: (analysis) => {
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
  },
})

export const getCweTop25 = analysisUseCase({
  name: "getCweTop25",
  summary: "Show MITRE's latest Top 25, with each weakness's share of NVD and KEV",
  over: "nvd",
  output: Schema.Struct({
    ...headerFields,
    ...open({
      year: Schema.NullOr(Schema.Int),
      top_25: Schema.Array(Schema.Struct({ ...cweFields, ...exploitedFields, ...open({ url: Schema.String }) })),
    }),
  }),
  view: (analysis) => {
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
  },
})

const Ratio = Schema.NullOr(Schema.Finite)

export const getKevCweAnalysis = analysisUseCase({
  name: "getKevCweAnalysis",
  summary: "Rank weaknesses by their share of known exploited CVEs",
  over: "kev",
  output: Schema.Struct({
    ...headerFields,
    ...open({
      // The means are over all of NVD's CVEs, and would here be read as those of the exploited ones.
      top_cwes: Schema.Array(
        Schema.Struct({ ...Struct.omit(cweFields, ["cvss_mean", "epss_mean"]), ...counted({ baseline_ratio: Ratio }) }),
      ),
      threat_mapping: ThreatMapping,
    }),
    ...counted({ cross_dataset_analysis: Schema.Record(Schema.String, Ratio) }),
  }),
  view: (analysis) => {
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
  },
})

const OwaspCategory = Schema.Struct({
  ...open({ rank: Schema.Int, name: Schema.String, url: Schema.String, cwe_ids: Schema.Array(Schema.String) }),
  ...shareFields,
  ...exploitedFields,
  ...open({ yearly_trend: YearlyTrend }),
})

export const getOwaspAnalysis = analysisUseCase({
  name: "getOwaspAnalysis",
  summary: "Show each OWASP Top 10 since 2017, with each category's share of NVD and KEV",
  over: "nvd",
  output: Schema.Struct({
    ...headerFields,
    ...open({
      editions: Schema.Array(
        OpenStruct({ year: Schema.Int, name: Schema.String, categories: Schema.Array(OwaspCategory) }),
      ),
    }),
  }),
  view: (analysis) => ({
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
  }),
})

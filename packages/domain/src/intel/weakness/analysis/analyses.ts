import { Effect, Schema, Struct } from "effect"
import { type OutputSchema, useCase } from "../../../kernel/access/use-case.ts"
import { OpenStruct, open, visibleFrom } from "../../../kernel/shaping/visibility.ts"
import { cveReaders } from "../../cve/cve-access.ts"
import { analysisOver } from "../loaded.ts"
import { tieredAudience } from "../shaping.ts"
import type { Reports } from "./analysis-reports.ts"
import {
  type AnalysisDataset,
  counted,
  cweFields,
  exploitedFields,
  headerFields,
  shareFields,
  ThreatMapping,
  YearlyTrend,
} from "./analysis-view.ts"

type Reply = OutputSchema & { readonly Type: object }

interface Definition<Name extends string, Output extends Reply> {
  readonly name: Name
  readonly summary: string
  readonly over: AnalysisDataset
  readonly output: Output
  readonly report: (reports: Reports) => Output["Type"]
}

const analysisUseCase = <Name extends string, Output extends Reply>({
  over,
  report,
  ...definition
}: Definition<Name, Output>) =>
  useCase({
    ...definition,
    policy: { accepts: cveReaders },
    input: Schema.Struct({}),
    audience: tieredAudience,
    run: (_input, { caller }) => Effect.map(analysisOver(caller, over), ({ reports }) => report(reports)),
  })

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
  report: ({ nvd }) => nvd,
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
  report: ({ top25 }) => top25,
})

const Ratio = Schema.NullOr(Schema.Finite)

export const getKevCweAnalysis = analysisUseCase({
  name: "getKevCweAnalysis",
  summary: "Rank weaknesses by their share of known exploited CVEs",
  over: "kev",
  output: Schema.Struct({
    ...headerFields,
    ...open({
      // The means are left out: they are over all of NVD's CVEs, and would here be read as those of the exploited ones.
      top_cwes: Schema.Array(
        Schema.Struct({ ...Struct.omit(cweFields, ["cvss_mean", "epss_mean"]), ...counted({ baseline_ratio: Ratio }) }),
      ),
      threat_mapping: ThreatMapping,
    }),
    ...counted({ cross_dataset_analysis: Schema.Record(Schema.String, Ratio) }),
  }),
  report: ({ kev }) => kev,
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
  report: ({ owasp }) => owasp,
})

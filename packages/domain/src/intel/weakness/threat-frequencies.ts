import { Effect, Record as Records, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { compareText, Instant } from "../../kernel/text.ts"
import { cveReaders } from "../cve/cve-access.ts"
import { type AnalysisDataset, baselineRatio } from "./analysis/analysis-view.ts"
import { analysisOver } from "./loaded.ts"
import { accessModeOf, Band, bandOf, percentage, showsBands, tieredAnalysis, tieredAudience } from "./shaping.ts"
import { type NamedCounts, type ThreatCounts, threatCountsOf } from "./threat-counts.ts"
import { WeaknessStore } from "./weakness-store.ts"

const Ratio = Schema.NullOr(Schema.Finite)

const Frequency = Schema.Struct({
  ...open({ name: Schema.String }),
  ...visibleFrom("pro", { frequency_band: Band, vs_nvd_baseline: Band }),
  ...visibleFrom("enterprise", { percentage: Schema.Finite }),
  ...visibleFrom("internal", { count: Schema.Int, baseline_ratio: Ratio }),
})

const DatasetView = Schema.Struct({
  ...open({ title: Schema.String }),
  ...visibleFrom("pro", { distributions: Schema.Record(Schema.String, Schema.Array(Frequency)) }),
  ...visibleFrom("internal", { total_classified_cves: Schema.Int }),
})

const ThreatFrequencies = Schema.Struct({
  ...open({
    snapshot: Schema.Literals(["live", "legacy"]),
    generated_at: Instant,
    dimensions: Schema.Array(Schema.String),
    datasets: OpenStruct({ nvd: DatasetView, kev: DatasetView }),
  }),
  ...visibleFrom("internal", {
    cross_dataset_analysis: Schema.Record(Schema.String, Schema.Record(Schema.String, Ratio)),
  }),
})

const toDataset = ({ classified, groups }: ThreatCounts, dataset: AnalysisDataset, withBands: boolean) => {
  const toFrequency = (group: NamedCounts): typeof Frequency.Type => {
    const share = percentage(group[dataset], classified[dataset])
    const ratio = dataset === "nvd" ? 1 : baselineRatio(group, classified)
    // Without a ratio, the group occurs in KEV alone.
    const bands = { frequency_band: bandOf(share, 2, 10), vs_nvd_baseline: bandOf(ratio ?? Infinity, 2 / 3, 1.5) }
    return {
      name: group.name,
      ...(withBands && bands),
      percentage: share,
      count: group[dataset],
      baseline_ratio: ratio,
    }
  }
  return {
    // Sorted by name, because an order by size would reveal more than the bands do.
    distributions: Records.map(groups, (named) =>
      named
        .filter((group) => group[dataset] > 0)
        .toSorted((a, b) => compareText(a.name, b.name))
        .map(toFrequency),
    ),
    total_classified_cves: classified[dataset],
  }
}

export const getThreatFrequencies = useCase({
  name: "getThreatFrequencies",
  summary: "Compare how often each threat class, impact and OWASP category occurs in NVD and in KEV",
  policy: { accepts: cveReaders },
  input: Schema.Struct({}),
  output: ThreatFrequencies,
  audience: tieredAudience,
  run: Effect.fnUntraced(function* (_input, call) {
    const weaknessStore = yield* WeaknessStore
    const { index, statistics } = yield* analysisOver(call.caller, "nvd", "kev")
    const mode = accessModeOf(tieredAudience(call))
    const isLive = mode === "FULL" || call.flags.has(tieredAnalysis)
    const legacy = isLive ? undefined : yield* weaknessStore.read("firstThreatCounts")
    const counts = legacy ?? threatCountsOf(index, statistics)
    return {
      snapshot: isLive ? ("live" as const) : ("legacy" as const),
      generated_at: counts.generatedAt,
      dimensions: Object.keys(counts.groups).sort(),
      datasets: {
        nvd: { title: "CVEs that NVD has classified", ...toDataset(counts, "nvd", showsBands(mode)) },
        kev: { title: "Known exploited CVEs", ...toDataset(counts, "kev", showsBands(mode)) },
      },
      cross_dataset_analysis: Records.map(counts.groups, (named) =>
        Object.fromEntries(named.map((group) => [group.name, baselineRatio(group, counts.classified)])),
      ),
    }
  }),
})

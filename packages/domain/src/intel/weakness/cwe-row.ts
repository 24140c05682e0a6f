import { Schema } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import type { Analysis } from "./analysis/analysis.ts"
import { type CweIndex, rankIn, shortName } from "./cwe-index.ts"
import { figuresOf, StatisticsView, toStatisticsView, unextendedStatistics } from "./cwe-statistics-view.ts"
import { type AccessMode, Band, bandOf, percentage, showsBands } from "./shaping.ts"
import { Taxonomy, taxonomyOf } from "./taxonomy.ts"

export const withCatalogue = "enable_cwe_catalog_intelligence"

const Words = Schema.NullOr(Schema.String)

export const CweRow = Schema.Struct({
  ...open({
    name: Words,
    owasp_2017: Words,
    owasp_2021: Words,
    owasp_2025: Words,
    cwe_top25_rank: Schema.NullOr(Schema.Int),
    sources: Schema.Array(Schema.String),
  }),
  ...visibleFrom(
    "anonymous",
    {
      description: Words,
      extended_description: Words,
      abstraction: Words,
      status: Words,
      parents: Schema.Array(OpenStruct({ cwe_id: Schema.String, view_id: Schema.String, is_primary: Schema.Boolean })),
      capec_ids: Schema.Array(Schema.String),
      likelihood_of_exploit: Words,
      owasp_category: Words,
      owasp_super_class: Words,
      view_1400_category: Words,
      cwe_top25_views: Schema.Array(OpenStruct({ view_id: Schema.String, year: Schema.Int, rank: Schema.Int })),
    },
    withCatalogue,
  ),
  ...visibleFrom("pro", { ...Taxonomy.fields, frequency_band: Band }),
  ...visibleFrom("pro", { statistics: StatisticsView }, withCatalogue),
  ...visibleFrom("enterprise", { percentage: Schema.Finite }),
  ...visibleFrom("internal", { nvd_count: Schema.Int, kev_count: Schema.Int }),
}).annotate({ identifier: "CweRow" })
export type CweRow = typeof CweRow.Type

export const catalogueFields = (index: CweIndex, cwe: string) => {
  const [entry, weakness] = [index.entry(cwe), index.weakness(cwe)]
  const categoryIn = (viewId: string | undefined): string | null => {
    const category = viewId === undefined ? undefined : index.categoryIn(viewId, cwe)
    return category === undefined ? null : shortName(category)
  }
  const owaspIn = (wanted: number) => categoryIn(index.owaspEditions.find(({ year }) => year === wanted)?.id)
  const latestOwasp = index.owaspEditions.flatMap(({ id }) => categoryIn(id) ?? [])[0] ?? null
  return {
    name: entry?.name ?? null,
    owasp_2017: owaspIn(2017),
    owasp_2021: owaspIn(2021),
    owasp_2025: owaspIn(2025),
    cwe_top25_rank: rankIn(index.top25Editions[0], cwe),
    description: entry?.description ?? null,
    extended_description: weakness?.extendedDescription ?? null,
    abstraction: weakness?.abstraction ?? null,
    status: entry?.status ?? null,
    parents: (weakness?.parents ?? []).map((p) => ({ cwe_id: p.id, view_id: p.viewId, is_primary: p.primary })),
    capec_ids: weakness?.capecIds ?? [],
    likelihood_of_exploit: weakness?.likelihood ?? null,
    owasp_category: latestOwasp,
    owasp_super_class: latestOwasp?.replace(/^\S+ - /, "") ?? null,
    view_1400_category: categoryIn("1400"),
    cwe_top25_views: index.top25Editions.flatMap((edition) => {
      const rank = rankIn(edition, cwe)
      return rank === null ? [] : [{ view_id: edition.id, year: edition.year, rank }]
    }),
  }
}

export const toCweRow = ({ index, statistics }: Analysis, cwe: string, mode: AccessMode, flags: Flags): CweRow => {
  const fields = catalogueFields(index, cwe)
  const { nvd, kev } = figuresOf(statistics, cwe)
  const share = percentage(nvd, statistics.classified.nvd)
  // `cwe_analysis` and `kev_cwe` are set in full mode only, since they reveal whether a count is zero.
  const contributed = {
    cwe_analysis: mode === "FULL" && nvd > 0,
    kev_cwe: mode === "FULL" && kev > 0,
    owasp: fields.owasp_category !== null,
    cwe_master: fields.name !== null,
    cwe_catalog: fields.name !== null && flags.has(withCatalogue),
  }
  return {
    ...fields,
    sources: Object.entries(contributed).flatMap(([source, did]) => (did ? [source] : [])),
    ...taxonomyOf(index, cwe),
    ...(showsBands(mode) && { frequency_band: bandOf(share, 0.1, 1) }),
    statistics: {
      cwe_top25_rank: fields.cwe_top25_rank,
      ...toStatisticsView(statistics, cwe),
      ...(!flags.has("enable_extended_fields") && unextendedStatistics),
    },
    percentage: share,
    nvd_count: nvd,
    ...(statistics.loaded.includes("kev") && { kev_count: kev }),
  }
}

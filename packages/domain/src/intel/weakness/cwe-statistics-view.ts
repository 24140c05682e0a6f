import { Schema } from "effect"
import { open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { percentage, rounded } from "./shaping.ts"
import { type CweFigures, type CweStatistics, type ExploitCounts, noCounts, noExploits } from "./statistics.ts"

const Figure = Schema.NullOr(Schema.Finite)

export const exploitFields = {
  metasploit_modules: Figure,
  nuclei_templates: Figure,
  exploitdb_entries: Figure,
  github_poc_links: Figure,
  verified_exploits: Figure,
}

/** Null for an index that is not loaded, which is not the same as one that lists nothing. */
export const toExploitFigures = (counts: ExploitCounts, loaded: ReadonlyArray<string>) => {
  const from = (source: string, count: number): number | null => (loaded.includes(source) ? count : null)
  return {
    metasploit_modules: from("metasploit", counts.metasploit),
    nuclei_templates: from("nuclei", counts.nuclei),
    exploitdb_entries: from("exploitdb", counts.exploitdb),
    github_poc_links: from("poc-in-github", counts.pocInGithub),
    verified_exploits: from("exploitdb", counts.verified),
  }
}

export const StatisticsView = Schema.Struct({
  ...open({ cwe_top25_rank: Figure }),
  ...visibleFrom("internal", {
    nvd_share: Figure,
    kev_share: Figure,
    nvd_count: Figure,
    kev_count: Figure,
    cwe_top25_score: Schema.Null,
    epss_max: Figure,
    epss_min: Figure,
    epss_median: Figure,
    epss_mean: Figure,
    cvss_max: Figure,
    cvss_min: Figure,
    cvss_mean: Figure,
    ...exploitFields,
    distinct_products: Figure,
    distinct_vendors: Figure,
    first_seen: Schema.NullOr(Schema.String),
    last_seen: Schema.NullOr(Schema.String),
    mean_days_to_kev: Figure,
    by_year: Schema.NullOr(Schema.Record(Schema.String, Schema.Int)),
  }),
})

const unobserved: CweFigures = {
  ...noCounts,
  cvss: null,
  epss: null,
  daysToKev: null,
  exploits: noExploits,
  products: 0,
  vendors: 0,
  firstSeen: null,
  lastSeen: null,
}

export const figuresOf = ({ byCwe }: CweStatistics, cwe: string): CweFigures => byCwe[cwe] ?? unobserved

/** Without extended fields these are always null. */
export const unextendedStatistics = {
  metasploit_modules: null,
  nuclei_templates: null,
  exploitdb_entries: null,
  verified_exploits: null,
  distinct_products: null,
  distinct_vendors: null,
  first_seen: null,
  last_seen: null,
  mean_days_to_kev: null,
  by_year: null,
}

export const toStatisticsView = (statistics: CweStatistics, cwe: string) => {
  const { classified, loaded } = statistics
  const { nvd, kev, cvss, epss, daysToKev, ...figures } = figuresOf(statistics, cwe)
  const hasKev = loaded.includes("kev")
  return {
    nvd_share: percentage(nvd, classified.nvd),
    kev_share: hasKev ? percentage(kev, classified.kev) : null,
    nvd_count: nvd,
    kev_count: hasKev ? kev : null,
    // MITRE publishes the score on a web page, and in no feed.
    cwe_top25_score: null,
    epss_max: epss?.max ?? null,
    epss_min: epss?.min ?? null,
    epss_median: epss && rounded(epss.median, 5),
    epss_mean: epss && rounded(epss.mean, 5),
    cvss_max: cvss?.max ?? null,
    cvss_min: cvss?.min ?? null,
    cvss_mean: cvss && rounded(cvss.mean, 2),
    ...toExploitFigures(figures.exploits, loaded),
    distinct_products: figures.products,
    distinct_vendors: figures.vendors,
    first_seen: figures.firstSeen,
    last_seen: figures.lastSeen,
    mean_days_to_kev: daysToKev && rounded(daysToKev.mean, 1),
    by_year: figures.nvdByYear,
  }
}

import type { listEolCorrelations } from "@glacis/domain/intel/lifecycle/correlations"
import type { getEolStatistics } from "@glacis/domain/intel/lifecycle/overview"
import type { getEolReplacement } from "@glacis/domain/intel/lifecycle/replacements"
import type { getEolRiskScore } from "@glacis/domain/intel/lifecycle/risk"
import type { ProductView, ReleaseView } from "@glacis/domain/intel/lifecycle/views"
import { clauses, type Markdown, md, sentences, series } from "../../table/markdown.ts"

export const productLine = (product: typeof ProductView.Type): Markdown =>
  md`${product.product_slug} (${product.product_name}, ${product.category}): ${clauses(
    md`${product.status}`,
    md`${product.supported_releases} supported and ${product.eol_releases} ended releases`,
    product.next_eol_date && md`next end of life ${product.next_eol_date}`,
  )}`

export const releaseLine = (release: typeof ReleaseView.Type): Markdown =>
  md`${release.release}: ${clauses(
    md`${release.status}`,
    release.lts && md`LTS`,
    release.eol_date ? md`end of life ${release.eol_date}` : md`no end date given`,
    release.latest_version && md`latest ${release.latest_version}`,
  )}`

type Correlation = (typeof listEolCorrelations.output.Type)["items"][number]

export const correlationLine = (cve: Correlation): Markdown =>
  md`${cve.cve_id} in ${cve.product_slug}: ${clauses(
    md`CVSS ${cve.cvss}`,
    cve.in_kev && md`**in CISA KEV**`,
    cve.non_fixable && md`**stays unfixed in a release that has ended**`,
  )}. ${sentences(
    cve.unfixed_releases.length && md`No fix in ${series(cve.unfixed_releases, 5)}.`,
    cve.fixed_releases.length && md`Fixed in ${series(cve.fixed_releases, 5)}.`,
    cve.undetermined_releases.length && md`Undetermined for ${series(cve.undetermined_releases, 5)}.`,
  )}`

export const replacementLine = (product: typeof getEolReplacement.output.Type): Markdown =>
  sentences(
    md`${product.product_slug}:`,
    product.recommended ? md`move to ${releaseLine(product.recommended)}.` : md`**no supported release is left.**`,
    product.releases_to_replace.length && md`Ended or ending: ${series(product.releases_to_replace, 5)}.`,
    product.alternatives.length && md`Also supported: ${series(product.alternatives.map(({ release }) => release))}.`,
  )

export const countsText = (counts: (typeof getEolStatistics.output.Type)["products"]): Markdown =>
  md`${counts.total} (${counts.active} active, ${counts.approaching_eol} near their end of life, ${counts.eol} past it)`

export const riskLine = (risk: (typeof getEolRiskScore.output.Type)["releases"][number]): Markdown =>
  md`${risk.release} (${risk.status}): risk ${risk.risk_score}, unfixed CVEs ${risk.unfixed_cves}, of those in CISA KEV ${risk.unfixed_kev_cves}, undetermined ${risk.undetermined_cves}`

import { getCveEolStatus, listEolCorrelations } from "@glacis/domain/intel/lifecycle/correlations"
import { getEolStatistics, getEolTimeline } from "@glacis/domain/intel/lifecycle/overview"
import { getEolProduct, listEolProducts } from "@glacis/domain/intel/lifecycle/products"
import { getEolReplacement, listEolReplacements } from "@glacis/domain/intel/lifecycle/replacements"
import { getEolRiskScore } from "@glacis/domain/intel/lifecycle/risk"
import { bullets, firstOf, md, type Optional, paragraphs, series } from "../../table/markdown.ts"
import { pageText } from "../../table/page-text.ts"
import { tool } from "../../table/tool.ts"
import { byCveId, pageHints } from "../cve/cve-text.ts"
import { correlationLine, countsText, productLine, releaseLine, replacementLine, riskLine } from "./lifecycle-text.ts"

const bySlug = { product_slug: "A product's slug or name, such as nodejs. list_eol_products finds it" }

const byCategory = { category: "Such as os, lang, framework or database. get_eol_statistics names them all" }

/** A misspelt category gives the same empty result as a quiet one, so the reply suggests checking the spelling. */
const categoryDoubt = ({ total }: { readonly total: number }, category: string | undefined): Optional =>
  total === 0 && category && md`Check that ${category} is one of the categories that get_eol_statistics names.`

const shownReleases = 30

const cveStatuses = {
  non_fixable: md`**stays unfixed in a release that has ended**`,
  undetermined: md`may stay unfixed in a release that has ended: the data cannot tell`,
  fixable: md`is not known to stay unfixed in any release that has ended`,
  untracked: md`is in no product whose support dates are known, so nothing can be said`,
}

export const lifecycleTools = [
  tool("list_eol_products", listEolProducts, {
    description: "List products with the state of their vendor's support.",
    hints: {
      status: "The state of the product's support",
      ...byCategory,
      vendor: "Such as microsoft",
      search: "Part of the product's name",
      ...pageHints,
    },
    text: (page, { offset, category }) =>
      paragraphs(pageText(md`Products`, page, offset, productLine), categoryDoubt(page, category)),
  }),
  tool("get_eol_product", getEolProduct, {
    description: "Show a product's releases, newest first, and when the support of each ends.",
    hints: bySlug,
    text: (product) => paragraphs(productLine(product), bullets(firstOf(product.releases, shownReleases, releaseLine))),
  }),
  tool("get_eol_cve_correlations", listEolCorrelations, {
    description: "List CVEs by product, with the releases that have a fix and those that never will.",
    hints: {
      non_fixable_only: "True for only those that stay unfixed in a release whose support has ended",
      kev_only: "True for only those that CISA lists as exploited",
      min_cvss: "The lowest CVSS score",
      ...bySlug,
      ...pageHints,
    },
    text: (page, { offset }) => pageText(md`Pairs of CVE and product`, page, offset, correlationLine),
  }),
  tool("get_cve_eol_status", getCveEolStatus, {
    description: "Say whether a CVE affects releases whose support has ended, and which will get no fix.",
    ...byCveId,
    text: ({ cve_id, status, products }) =>
      paragraphs(md`${cve_id} ${cveStatuses[status]}.`, bullets(firstOf(products, shownReleases, correlationLine))),
  }),
  tool("get_eol_replacements", listEolReplacements, {
    description: "List the products that have ended or ending releases, with the release to move to.",
    hints: { ...byCategory, ...pageHints },
    text: (page, { offset, category }) =>
      paragraphs(
        pageText(md`Products with releases to replace`, page, offset, replacementLine),
        categoryDoubt(page, category),
      ),
  }),
  tool("get_eol_replacement", getEolReplacement, {
    description: "Say which release of a product to move to.",
    hints: bySlug,
    text: replacementLine,
  }),
  tool("get_eol_statistics", getEolStatistics, {
    description: "Count products, releases and CVEs by the state of their support.",
    hints: {},
    text: ({ as_of, products, releases, categories, cves }) =>
      paragraphs(
        md`As of ${as_of}:`,
        bullets([
          md`Products: ${countsText(products)}`,
          md`Releases: ${countsText(releases)}`,
          cves
            ? md`CVEs matched to a product: ${cves.correlated}. Unfixed in an ended release: ${cves.non_fixable}, of those in CISA KEV ${cves.non_fixable_in_kev}`
            : md`CVEs: not matched to products yet`,
          md`Categories: ${series(Object.keys(categories), 30)}`,
        ]),
      ),
  }),
  tool("get_eol_timeline", getEolTimeline, {
    description: "List the releases whose support ends in the coming days, soonest first.",
    hints: { days: "How far to look ahead", ...byCategory },
    text: ({ from, to, total, items }, { category }) =>
      paragraphs(
        md`Releases whose support ends from ${from} to ${to}: ${total}.`,
        bullets(firstOf(items, 100, (item) => md`${item.eol_date}: ${item.product_slug} ${item.release}`)),
        categoryDoubt({ total }, category),
      ),
  }),
  tool("get_eol_risk_score", getEolRiskScore, {
    description: "Score the risk, from 0 to 100, of staying on each release of a product.",
    hints: bySlug,
    text: (risk) =>
      paragraphs(
        md`**${risk.product_slug} ${risk.release} (${risk.status}): risk ${risk.risk_score} of 100.**`,
        risk.absent_inputs.length && md`The score may be too low, as these are unknown: ${series(risk.absent_inputs)}.`,
        bullets(firstOf(risk.releases, shownReleases, riskLine)),
      ),
  }),
]

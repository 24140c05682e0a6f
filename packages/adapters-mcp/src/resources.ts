import { listKev } from "@glacis/domain/intel/cve/list-kev"
import { listThreatActors } from "@glacis/domain/intel/exploitation/list-threat-actors"
import { listEolCorrelations } from "@glacis/domain/intel/lifecycle/correlations"
import { getEolStatistics, getEolTimeline } from "@glacis/domain/intel/lifecycle/overview"
import { getEolProduct, listEolProducts } from "@glacis/domain/intel/lifecycle/products"
import { listEolReplacements } from "@glacis/domain/intel/lifecycle/replacements"
import { getCveIntelligence } from "@glacis/domain/intel/scoring/cve-intelligence"
import { getEnterpriseCategory } from "@glacis/domain/intel/scoring/list-categories"
import { listEnterpriseWatchlist, listHighProfile } from "@glacis/domain/intel/scoring/list-scored"
import { type Resource, resource } from "./table/resource.ts"
import type { ToolServices } from "./tools.ts"

const paged = (what: string): string => `${what}. One page; add ?offset=N&limit=N for others.`

export const resources: ReadonlyArray<Resource<ToolServices>> = [
  resource("svc://cve/{cve_id}", getCveIntelligence, {
    name: "CVE",
    description: "One CVE, with its exploitation and its PS-HP score.",
  }),
  resource("svc://kev/catalog", listKev, {
    name: "Known exploited vulnerabilities",
    description: paged("CISA's catalogue, latest additions first"),
  }),
  resource("svc://threat-actors", listThreatActors, {
    name: "Threat actors",
    description: paged("Groups and ransomware families, those with the most CVEs first"),
    access: { minTier: "registered" },
  }),
  resource("svc://high-profile/tier/{tier}", listHighProfile, {
    name: "High-profile CVEs",
    description: paged("The CVEs of PS-HP tier 1 (urgent), 2 or 3"),
  }),
  resource("svc://enterprise-watchlist", listEnterpriseWatchlist, {
    name: "Enterprise watchlist",
    description: paged("The CVEs in watched products, the most urgent first"),
  }),
  resource("svc://enterprise-cpe/{category}", getEnterpriseCategory, {
    name: "Watchlist category",
    description: "The products and counts of one category, such as network_edge.",
  }),
  resource("svc://eol/products", listEolProducts, {
    name: "Products",
    description: paged("Products with the state of their support"),
  }),
  resource("svc://eol/products/{slug}", getEolProduct, {
    name: "Product releases",
    description: "One product's releases, and when their support ends.",
    fills: "product_slug",
  }),
  resource("svc://eol/cve-correlation", listEolCorrelations, {
    name: "CVEs by product",
    description: paged("CVEs with the releases that will never be fixed"),
  }),
  resource("svc://eol/replacements", listEolReplacements, {
    name: "Replacements",
    description: paged("The release to move to, for each product with ended or ending ones"),
  }),
  resource("svc://eol/statistics", getEolStatistics, {
    name: "End-of-life statistics",
    description: "Products, releases and CVEs, counted by the state of their support.",
  }),
  resource("svc://eol/timeline", getEolTimeline, {
    name: "End-of-life timeline",
    description: "The releases whose support ends soon. Add ?days=N to look further.",
  }),
]

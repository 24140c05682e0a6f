import { getCveEolStatus, listEolCorrelations } from "@glacis/domain/intel/lifecycle/correlations"
import { getEolStatistics, getEolTimeline } from "@glacis/domain/intel/lifecycle/overview"
import { getEolProduct, listEolProducts } from "@glacis/domain/intel/lifecycle/products"
import { getEolReplacement, listEolReplacements } from "@glacis/domain/intel/lifecycle/replacements"
import { getEolRiskScore } from "@glacis/domain/intel/lifecycle/risk"
import { route } from "../../api/route.ts"

export const lifecycleRoutes = [
  route("GET", "/api/v1/eol/products", listEolProducts),
  route("GET", "/api/v1/eol/products/:product_slug", getEolProduct),
  route("GET", "/api/v1/eol/products/:product_slug/risk", getEolRiskScore),
  route("GET", "/api/v1/eol/replacements", listEolReplacements),
  route("GET", "/api/v1/eol/replacements/:product_slug", getEolReplacement),
  route("GET", "/api/v1/eol/cves", listEolCorrelations),
  route("GET", "/api/v1/eol/cves/:cve_id", getCveEolStatus),
  route("GET", "/api/v1/eol/statistics", getEolStatistics),
  route("GET", "/api/v1/eol/timeline", getEolTimeline),
]

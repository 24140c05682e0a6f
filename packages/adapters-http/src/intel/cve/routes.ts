import { getCve } from "@glacis/domain/intel/cve/get-cve"
import { listKev } from "@glacis/domain/intel/cve/list-kev"
import { lookUpCves } from "@glacis/domain/intel/cve/look-up-cves"
import { listCvesByProduct, searchCves } from "@glacis/domain/intel/cve/search/search-cves"
import { getYearStats } from "@glacis/domain/intel/cve/search/year-stats"
import { route } from "../../api/route.ts"

export const cveRoutes = [
  route("GET", "/api/v1/cves", searchCves),
  route("GET", "/api/v1/cves/by-product", listCvesByProduct),
  route("GET", "/api/v1/cves/kev", listKev),
  route("GET", "/api/v1/cves/stats/:year", getYearStats),
  route("POST", "/api/v1/cves/batch", lookUpCves),
  route("GET", "/api/v1/cves/:cve_id", getCve),
]

import { getHomepageIntel, listTrending } from "@glacis/domain/intel/exploitation/trending"
import {
  checkEnterpriseCritical,
  getEnterpriseCategory,
  listEnterpriseCategories,
} from "@glacis/domain/intel/scoring/list-categories"
import { getScore, listEnterpriseWatchlist, listHighProfile } from "@glacis/domain/intel/scoring/list-scored"
import {
  addWatchlistEntry,
  listWatchlistEntries,
  removeWatchlistEntry,
  replaceWatchlistEntry,
} from "@glacis/domain/intel/scoring/manage-watchlist"
import { route } from "../../api/route.ts"

export const scoringRoutes = [
  route("GET", "/api/v1/cves/trending", listTrending),
  route("GET", "/api/v1/cves/homepage/intel", getHomepageIntel),

  route("GET", "/api/v1/glacis/score/:cve_id", getScore),
  route("GET", "/api/v1/glacis/high-profile", listHighProfile),
  route("GET", "/api/v1/glacis/enterprise-watchlist", listEnterpriseWatchlist),
  route("GET", "/api/v1/glacis/enterprise-categories", listEnterpriseCategories),
  route("GET", "/api/v1/glacis/enterprise-categories/:category", getEnterpriseCategory),
  route("GET", "/api/v1/glacis/enterprise-critical", checkEnterpriseCritical),

  route("GET", "/api/v1/admin/enterprise-watchlist", listWatchlistEntries),
  route("POST", "/api/v1/admin/enterprise-watchlist", addWatchlistEntry, { status: 201 }),
  route("PUT", "/api/v1/admin/enterprise-watchlist/:id", replaceWatchlistEntry),
  route("DELETE", "/api/v1/admin/enterprise-watchlist/:id", removeWatchlistEntry),
]

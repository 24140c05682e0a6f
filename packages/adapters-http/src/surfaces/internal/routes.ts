import { listKev } from "@glacis/domain/intel/cve/list-kev"
import { searchCves } from "@glacis/domain/intel/cve/search/search-cves"
import { listThreatActors } from "@glacis/domain/intel/exploitation/list-threat-actors"
import { getHomepageIntel, listTrending } from "@glacis/domain/intel/exploitation/trending"
import { calculateScore } from "@glacis/domain/intel/scoring/calculate-ps-hp"
import {
  calculateAdqe,
  calculateEolRisk,
  calculatePsOss,
  calculatePsPhs,
  calculatePsPvs,
  getScoringWeights,
} from "@glacis/domain/intel/scoring/calculators"
import { getScore, listEnterpriseWatchlist, listHighProfile } from "@glacis/domain/intel/scoring/list-scored"
import {
  getVendorAdvisory,
  listAdvisoryPatches,
  listPatchMonth,
} from "@glacis/domain/intel/vendor-advisories/find-advisories"
import {
  getCweAnalysis,
  getCweTop25,
  getKevCweAnalysis,
  getOwaspAnalysis,
} from "@glacis/domain/intel/weakness/analysis/analyses"
import { getCwe, getCweIntelligence } from "@glacis/domain/intel/weakness/cwe-intelligence"
import { getThreatFrequencies } from "@glacis/domain/intel/weakness/threat-frequencies"
import { pageFields } from "@glacis/domain/kernel/paging"
import { getResearch, listResearch, startResearch } from "@glacis/domain/research/jobs"
import { clearObservations, getAllowlistReport } from "@glacis/domain/surfaces/internal/allowlist-report"
import {
  getCveWithRecord,
  listCvesAndCpesByProduct,
  listGithubPocs,
  lookUpManyCves,
} from "@glacis/domain/surfaces/internal/cve-mirrors"
import { getEolIntelligence } from "@glacis/domain/surfaces/internal/eol-intelligence"
import {
  getIntelInternally,
  listEntitiesInternally,
  searchIntelInternally,
} from "@glacis/domain/surfaces/internal/intel-mirrors"
import { createInternalKey, listInternalKeys, revokeInternalKey } from "@glacis/domain/surfaces/internal/keys"
import { mintSessionToken } from "@glacis/domain/surfaces/internal/mint-session"
import { mirror, widened } from "@glacis/domain/surfaces/internal/mirror"
import { adoptUsers, mergeOrganizations, surveyOrganizations } from "@glacis/domain/surfaces/internal/organizations"
import { getPackageIntel } from "@glacis/domain/surfaces/packages/get-package-intel"
import { kibibytes, route } from "../../api/route.ts"
import { conditional } from "../../server/conditional.ts"

const withETag = { finish: conditional }

/** A list that is whole unless the caller pages it. */
const inFull = pageFields(10_000, 10_000)

export const internalGroups = {
  internalAccess: [
    route("POST", "/api/v1/admin/internal-keys", createInternalKey, { status: 201 }),
    route("GET", "/api/v1/admin/internal-keys", listInternalKeys),
    route("POST", "/api/v1/admin/internal-keys/:key_id/revoke", revokeInternalKey),
    route("GET", "/api/v1/admin/internal-keys/ip-allowlist", getAllowlistReport),
    route("DELETE", "/api/v1/admin/internal-keys/ip-allowlist/observations", clearObservations),
    route("POST", "/internal/v1/session", mintSessionToken),
  ],
  internalCves: [
    route("GET", "/internal/v1/cve/:cve_id", getCveWithRecord),
    route("GET", "/internal/v1/cve/:cve_id/github-pocs", listGithubPocs),
    route("GET", "/internal/v1/cves", mirror(searchCves, widened(searchCves, pageFields(100, 1000)))),
    route("GET", "/internal/v1/cves/by-product", listCvesAndCpesByProduct),
    route("GET", "/internal/v1/cves/trending", mirror(listTrending, widened(listTrending, pageFields(20, 1000)))),
    route("GET", "/internal/v1/cves/kev", mirror(listKev, widened(listKev, pageFields(100, 10_000)))),
    route("GET", "/internal/v1/cves/homepage-intel", mirror(getHomepageIntel)),
    route("POST", "/internal/v1/cves/batch", lookUpManyCves, { bodyLimit: kibibytes(512) }),
    route("GET", "/internal/v1/cves/:cve_id/advisory-patches", listAdvisoryPatches),
    route("GET", "/internal/v1/advisories/:advisory_id", getVendorAdvisory),
    route("GET", "/internal/v1/advisories/patch-month/:patch_month", listPatchMonth),
  ],
  internalScores: [
    route("GET", "/internal/v1/glacis-score/:cve_id", mirror(getScore)),
    route("GET", "/internal/v1/phoenix-score/:cve_id", { ...mirror(getScore), name: "getPhoenixScore" }),
    route("GET", "/internal/v1/high-profile", mirror(listHighProfile, widened(listHighProfile, inFull))),
    route(
      "GET",
      "/internal/v1/enterprise-watchlist",
      mirror(listEnterpriseWatchlist, widened(listEnterpriseWatchlist, inFull)),
    ),
    route("POST", "/internal/v1/calculate-score", calculateScore),
    route("POST", "/internal/v1/calculate-pss-score", calculatePsOss),
    route("POST", "/internal/v1/calculate-phs-score", calculatePsPhs),
    route("POST", "/internal/v1/calculate-pvs-score", calculatePsPvs),
    route("POST", "/internal/v1/calculate-adqe-score", calculateAdqe),
    route("POST", "/internal/v1/calculate-eol-risk", calculateEolRisk),
    route("GET", "/internal/v1/scoring-weights", getScoringWeights),
  ],
  internalAnalysis: [
    route("GET", "/internal/v1/analysis/cwe", mirror(getCweAnalysis), withETag),
    route("GET", "/internal/v1/analysis/cwe-top25", mirror(getCweTop25), withETag),
    route("GET", "/internal/v1/analysis/kev-cwe", mirror(getKevCweAnalysis), withETag),
    route("GET", "/internal/v1/analysis/owasp-top10", mirror(getOwaspAnalysis), withETag),
    route("GET", "/internal/v1/analysis/reference-threat-frequencies", mirror(getThreatFrequencies), withETag),
    route("GET", "/internal/v1/analysis/cwe-intelligence", mirror(getCweIntelligence), withETag),
    route("GET", "/internal/v1/analysis/cwe/:cwe_id", mirror(getCwe), withETag),
  ],
  internalIntel: [
    route("GET", "/internal/v1/intel/entities", listEntitiesInternally),
    route("GET", "/internal/v1/intel/:entity", searchIntelInternally),
    route("GET", "/internal/v1/intel/:entity/:entity_id", getIntelInternally, { endsOpen: true }),
    route("POST", "/internal/v1/packages/intel", mirror(getPackageIntel)),
    route("GET", "/internal/v1/threat-actors", mirror(listThreatActors, widened(listThreatActors, inFull))),
    route("GET", "/internal/v1/eol-intelligence", getEolIntelligence),
    route("POST", "/internal/v1/research", mirror(startResearch), { status: 202 }),
    route("GET", "/internal/v1/research", mirror(listResearch)),
    route("GET", "/internal/v1/research/:job_id", mirror(getResearch)),
  ],
  internalOrganizations: [
    route("GET", "/internal/v1/admin/organizations", surveyOrganizations),
    route("POST", "/internal/v1/admin/organizations/:id/adopt", adoptUsers),
    route("POST", "/internal/v1/admin/organizations/:id/merge", mergeOrganizations),
  ],
}

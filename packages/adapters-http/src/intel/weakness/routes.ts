import {
  getCweAnalysis,
  getCweTop25,
  getKevCweAnalysis,
  getOwaspAnalysis,
} from "@glacis/domain/intel/weakness/analysis/analyses"
import { getCwe, getCweIntelligence } from "@glacis/domain/intel/weakness/cwe-intelligence"
import { listCombinedExploited, listExploitedCvesOfCwe } from "@glacis/domain/intel/weakness/exploited"
import { getCveTechniques, listCvesByTechnique } from "@glacis/domain/intel/weakness/techniques/technique-lookups"
import { getThreatFrequencies } from "@glacis/domain/intel/weakness/threat-frequencies"
import { route } from "../../api/route.ts"
import { conditional } from "../../server/conditional.ts"

const withETag = { finish: conditional }

export const weaknessRoutes = [
  route("GET", "/api/v1/analysis/cwe", getCweAnalysis, withETag),
  route("GET", "/api/v1/analysis/cwe-top25", getCweTop25, withETag),
  route("GET", "/api/v1/analysis/kev-cwe", getKevCweAnalysis, withETag),
  route("GET", "/api/v1/analysis/owasp-top10", getOwaspAnalysis, withETag),
  route("GET", "/api/v1/analysis/reference-threat-frequencies", getThreatFrequencies, withETag),
  route("GET", "/api/v1/analysis/kev-public/combined-exploited", listCombinedExploited, withETag),
  route("GET", "/api/v1/analysis/cwe-intelligence", getCweIntelligence, withETag),
  route("GET", "/api/v1/analysis/cwe/:cwe_id", getCwe, withETag),
  route("GET", "/api/v1/analysis/cwe/:cwe_id/exploited-cves", listExploitedCvesOfCwe, withETag),

  route("GET", "/api/v1/cves/:cve_id/attack-techniques", getCveTechniques),
  route("GET", "/api/v1/attack-techniques/by-technique/:technique_id", listCvesByTechnique),
]

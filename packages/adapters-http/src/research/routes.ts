import { getResearch, listResearch, startResearch } from "@glacis/domain/research/jobs"
import { listModelKeys, onboardModelKeys, registerModelKey, revokeModelKey } from "@glacis/domain/research/model-keys"
import {
  listPrivateSuspects,
  reviewPrivateSuspect,
  withdrawPrivateReview,
} from "@glacis/domain/research/private-review"
import {
  decideMalware,
  listMalwareDecisions,
  listSuspects,
  withdrawMalwareDecision,
} from "@glacis/domain/research/review"
import { route } from "../api/route.ts"

const byok = "/api/token-hub-registration/byok"

export const researchRoutes = [
  route("POST", "/api/v1/research", startResearch, { status: 202 }),
  route("GET", "/api/v1/research", listResearch),
  route("GET", "/api/v1/research/:job_id", getResearch),
  route("GET", "/api/v1/admin/malware/suspects", listSuspects),
  route("GET", "/api/v1/admin/malware/decisions", listMalwareDecisions),
  route("POST", "/api/v1/admin/malware/decisions", decideMalware),
  route("DELETE", "/api/v1/admin/malware/decisions", withdrawMalwareDecision),
  route("GET", "/api/v1/admin/malware/private-suspects", listPrivateSuspects),
  route("PUT", "/api/v1/admin/malware/private-suspects/:scan_id/review", reviewPrivateSuspect),
  route("DELETE", "/api/v1/admin/malware/private-suspects/:scan_id/review", withdrawPrivateReview),
  route("POST", `${byok}/onboarding`, onboardModelKeys),
  route("POST", `${byok}/api-key`, registerModelKey),
  route("POST", `${byok}/keys/:platform/:vendor/revoke`, revokeModelKey),
  route("GET", `${byok}/keys`, listModelKeys),
]

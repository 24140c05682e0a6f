import { bundleKeys, fetchKeys, globalAdmins, managers, sessions, sessionsFrom } from "./callers.ts"

const research = {
  admits: [...sessionsFrom("pro"), ...fetchKeys, ...bundleKeys],
  flags: ["enable_intel_research_triggers"],
}
const modelKeys = { admits: sessions, flags: ["enable_token_hub_byok_registration"] }
const byok = "/api/token-hub-registration/byok"

export default {
  "POST /api/v1/research": research,
  "GET /api/v1/research": research,
  "GET /api/v1/research/:job_id": research,
  "GET /api/v1/admin/malware/suspects": { admits: globalAdmins },
  "GET /api/v1/admin/malware/decisions": { admits: globalAdmins },
  "POST /api/v1/admin/malware/decisions": { admits: globalAdmins },
  "DELETE /api/v1/admin/malware/decisions": { admits: globalAdmins },
  "GET /api/v1/admin/malware/private-suspects": { admits: managers },
  "PUT /api/v1/admin/malware/private-suspects/:scan_id/review": { admits: managers },
  "DELETE /api/v1/admin/malware/private-suspects/:scan_id/review": { admits: managers },
  [`POST ${byok}/onboarding`]: modelKeys,
  [`POST ${byok}/api-key`]: modelKeys,
  [`POST ${byok}/keys/:platform/:vendor/revoke`]: modelKeys,
  [`GET ${byok}/keys`]: modelKeys,
}

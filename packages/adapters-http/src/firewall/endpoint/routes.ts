import { getAgentPolicy, getAgentStatus, sendHeartbeat } from "@glacis/domain/firewall/endpoint/agent"
import { reportVerdicts } from "@glacis/domain/firewall/endpoint/copy/report-verdicts"
import { downloadIndex, getIndexChanges } from "@glacis/domain/firewall/endpoint/copy/serve-copy"
import { enrollDevice } from "@glacis/domain/firewall/endpoint/enroll"
import { listMalware } from "@glacis/domain/firewall/endpoint/malware-list"
import {
  issueEnrollmentToken,
  listEnrollmentTokens,
  withdrawEnrollmentToken,
} from "@glacis/domain/firewall/endpoint/tokens"
import { listDevices, revokeDevice } from "@glacis/domain/identity/devices/fleet"
import { kibibytes, route } from "../../api/route.ts"
import { taggedByVersion } from "../../server/conditional.ts"
import { verdictRoutes } from "../verdict-routes.ts"

export const deviceRoutes = [
  route("POST", "/api/v1/firewall/enrollment-tokens", issueEnrollmentToken),
  route("GET", "/api/v1/firewall/enrollment-tokens", listEnrollmentTokens),
  route("DELETE", "/api/v1/firewall/enrollment-tokens/:token_id", withdrawEnrollmentToken),
  route("GET", "/api/v1/firewall/devices", listDevices),
  route("DELETE", "/api/v1/firewall/devices/:device_id", revokeDevice),

  route("POST", "/api/v1/firewall/agent/enroll", enrollDevice),
  route("GET", "/api/v1/firewall/agent/policy", getAgentPolicy, { finish: taggedByVersion }),
  route("GET", "/api/v1/firewall/agent/malware", listMalware),
  route("GET", "/api/v1/firewall/agent/index", downloadIndex),
  route("GET", "/api/v1/firewall/agent/changes", getIndexChanges),
  route("POST", "/api/v1/firewall/agent/reports", reportVerdicts, { bodyLimit: kibibytes(8192) }),
  route("GET", "/api/v1/firewall/agent/status", getAgentStatus),
  route("POST", "/api/v1/firewall/agent/heartbeat", sendHeartbeat),
  verdictRoutes.evaluateForDevice,
  verdictRoutes.lookForDevice,
]

import { getScanReport } from "@glacis/domain/firewall/uploads/read-reports"
import { maxUploadBytes } from "@glacis/domain/firewall/uploads/scan-files"
import { scanWebhook } from "@glacis/domain/firewall/uploads/webhook-scan"
import { route } from "../../api/route.ts"

export const webhookRoutes = [
  route("POST", "/api/v1/firewall/webhook/scan", scanWebhook, { bodyLimit: maxUploadBytes, failure: "Scan failed" }),
  route("GET", "/api/v1/firewall/scans/:scan_id", getScanReport),
]

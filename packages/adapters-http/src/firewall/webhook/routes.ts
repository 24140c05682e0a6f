import { getScanReport } from "@glacis/domain/firewall/webhook/read-reports"
import { maxUploadBytes } from "@glacis/domain/firewall/webhook/scan-files"
import { scanWebhook } from "@glacis/domain/firewall/webhook/webhook-scan"
import { route } from "../../api/route.ts"

export const webhookRoutes = [
  route("POST", "/api/v1/firewall/webhook/scan", scanWebhook, { bodyLimit: maxUploadBytes, failure: "Scan failed" }),
  route("GET", "/api/v1/firewall/scans/:scan_id", getScanReport),
]

import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { getReadiness } from "@glacis/domain/sync/readiness"
import { route } from "../api/route.ts"

export const syncRoutes = [route("GET", "/api/v1/status", getStatus), route("GET", "/readyz", getReadiness)]

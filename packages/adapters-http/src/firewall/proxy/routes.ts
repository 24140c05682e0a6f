import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import { route } from "../../api/route.ts"
import { verdictRoutes } from "../verdict-routes.ts"
import { auditBodyLimit } from "./npm-audit.ts"

/** For the proxies of `glacis run` and `glacis system`, which fetch for themselves and ask only for verdicts. */
export const proxyRoutes = [
  verdictRoutes.fetchFacts,
  verdictRoutes.screen,
  verdictRoutes.admit,
  route("POST", "/api/v1/firewall/proxy/audit", auditReleases, { bodyLimit: auditBodyLimit }),
]

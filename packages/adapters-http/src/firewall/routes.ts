import { listAudit } from "@glacis/domain/firewall/audit/list-audit"
import { explainDecision } from "@glacis/domain/firewall/explain"
import { lookUpNames, searchDirectory } from "@glacis/domain/identity/directory"
import { route } from "../api/route.ts"
import { allowlistRoutes } from "./allowlist/routes.ts"
import { exceptionRoutes } from "./exceptions/routes.ts"
import { ruleRoutes } from "./rules/routes.ts"
import { verdictRoutes } from "./verdict-routes.ts"

export const firewallRoutes = [
  verdictRoutes.evaluate,
  verdictRoutes.look,
  verdictRoutes.evaluateProject,
  route("GET", "/api/v1/firewall/audit", listAudit),
  route("GET", "/api/v1/firewall/explain", explainDecision),
  route("GET", "/api/v1/firewall/names", lookUpNames),
  route("GET", "/api/v1/firewall/directory", searchDirectory),
  ...ruleRoutes,
  ...allowlistRoutes,
  ...exceptionRoutes,
]

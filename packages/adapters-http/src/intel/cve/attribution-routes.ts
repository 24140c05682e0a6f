import { exportAiAttributedCves, listAiAttributedCves } from "@glacis/domain/intel/cve/attribution/list-ai-attributed"
import { route } from "../../api/route.ts"

export const attributionRoutes = [
  route("GET", "/api/v1/ai-attributed-model-cves", listAiAttributedCves),
  route("GET", "/api/v1/ai-attributed-model-cves.csv", exportAiAttributedCves),
]

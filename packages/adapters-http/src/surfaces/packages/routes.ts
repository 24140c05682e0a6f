import { getMalware, getMalwareTimeline } from "@glacis/domain/surfaces/packages/get-malware"
import { getPackageIntel } from "@glacis/domain/surfaces/packages/get-package-intel"
import { route } from "../../api/route.ts"

export const verdictRoute = route("GET", "/api/v1/malware/:purl", getMalware)
export const timelineRoute = route("GET", "/api/v1/malware/:purl/timeline", getMalwareTimeline)

export const packageRoutes = [route("POST", "/api/v1/packages/intel", getPackageIntel), verdictRoute, timelineRoute]

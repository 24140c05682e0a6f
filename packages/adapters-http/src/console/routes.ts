import { reportEvidence } from "@glacis/domain/evidence/report-uploads"
import { getActivity } from "@glacis/domain/firewall/audit/activity"
import { listScanReports } from "@glacis/domain/firewall/uploads/read-reports"
import { maxUploadBytes } from "@glacis/domain/firewall/uploads/scan-files"
import { scanUpload } from "@glacis/domain/firewall/uploads/upload-scan"
import { getPackageAdvisory, listPackagesOfCve, searchPackages } from "@glacis/domain/intel/cve/browse-advisories"
import { describePackage, listReleaseVerdicts } from "@glacis/domain/surfaces/packages/browse-package"
import { route } from "../api/route.ts"

/** For people who browse, with a session. */
export const browsingRoutes = [
  route("GET", "/api/v1/cves/:cve_id/packages", listPackagesOfCve),
  route("GET", "/api/v1/packages/search", searchPackages),
  route("GET", "/api/v1/packages/advisories/:advisory_id", getPackageAdvisory),
  route("GET", "/api/v1/firewall/package", describePackage),
  route("GET", "/api/v1/firewall/package/releases", listReleaseVerdicts),
  route("GET", "/api/v1/firewall/activity", getActivity),
  route("POST", "/api/v1/firewall/scans", scanUpload, { bodyLimit: maxUploadBytes, failure: "Scan failed" }),
  route("GET", "/api/v1/firewall/scans", listScanReports),
  route("POST", "/api/v1/evidence-reports", reportEvidence, { bodyLimit: maxUploadBytes }),
]

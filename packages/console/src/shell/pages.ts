import { ChartColumn, Database, LayoutDashboard, ScanSearch, Search } from "lucide-react"
import { accountPages } from "./account-pages.ts"
import type { PageEntry } from "./page-entry.ts"
import { policyPages } from "./policy-pages.ts"

export const pages: ReadonlyArray<PageEntry> = [
  {
    path: "/",
    title: "Overview",
    needs: "getStatus",
    load: () => import("../overview/overview-page.tsx"),
    menu: ["Monitor", LayoutDashboard],
  },
  {
    path: "/scan",
    title: "Scan",
    needs: "scanUpload",
    load: () => import("../firewall/scans/scan-page.tsx"),
    menu: ["Monitor", ScanSearch],
  },
  {
    path: "/reports/:id",
    title: "Scan report",
    needs: "getScanReport",
    load: () => import("../firewall/scans/report-page.tsx"),
  },
  {
    path: "/search",
    title: "Search",
    needs: "searchCves",
    load: () => import("../search/search-page.tsx"),
    menu: ["Intelligence", Search],
  },
  { path: "/cves/:id", title: "CVE", needs: "getCve", load: () => import("../cve/cve-page.tsx") },
  { path: "/cwes/:id", title: "Weakness", needs: "getCwe", load: () => import("../weakness/cwe-page.tsx") },
  {
    path: "/packages/*",
    title: "Package",
    needs: "describePackage",
    load: () => import("../packages/package-page.tsx"),
  },
  {
    path: "/advisories/:id",
    title: "Advisory",
    needs: "getPackageAdvisory",
    load: () => import("../packages/advisory-page.tsx"),
  },
  {
    path: "/analysis",
    title: "Analysis",
    needs: "getCweAnalysis",
    load: () => import("../weakness/analysis-page.tsx"),
    menu: ["Intelligence", ChartColumn],
  },
  {
    path: "/sources",
    title: "Data sources",
    needs: "getStatus",
    load: () => import("../sync/sources-page.tsx"),
    menu: ["Intelligence", Database],
  },
  ...policyPages,
  ...accountPages,
]

import { Bell, CircleHelp, Hourglass, ListChecks, MessageSquareWarning, Scale, ScrollText } from "lucide-react"
import type { PageEntry } from "./page-entry.ts"

export const policyPages: ReadonlyArray<PageEntry> = [
  {
    path: "/rules",
    title: "Rules",
    needs: "listRules",
    load: () => import("../firewall/rules/rules-page.tsx"),
    menu: ["Policy", Scale],
  },
  { path: "/rules/:id", title: "Rule", needs: "updateRule", load: () => import("../firewall/rules/rule-page.tsx") },
  {
    path: "/allowlist",
    title: "Allowlist",
    needs: "listAllowlistEntries",
    load: () => import("../firewall/allowlist/allowlist-page.tsx"),
    menu: ["Policy", ListChecks],
  },
  {
    path: "/why",
    title: "Why?",
    needs: "explainDecision",
    load: () => import("../firewall/explain/why-page.tsx"),
    menu: ["Policy", CircleHelp],
  },
  {
    path: "/alerts",
    title: "Alerts",
    needs: "listDeliveries",
    load: () => import("../firewall/notifications/alerts-page.tsx"),
    menu: ["Policy", Bell],
  },
  {
    path: "/approvals",
    title: "Approvals",
    needs: "listApprovals",
    load: () => import("../firewall/approvals/approvals-page.tsx"),
    menu: ["Decisions", Hourglass],
  },
  {
    path: "/exceptions",
    title: "Exceptions",
    needs: "listExceptions",
    load: () => import("../firewall/exceptions/exceptions-page.tsx"),
    menu: ["Decisions", MessageSquareWarning],
  },
  {
    path: "/audit",
    title: "Audit log",
    needs: "listFirewallAudit",
    load: () => import("../firewall/audit/audit-page.tsx"),
    menu: ["Decisions", ScrollText],
  },
]

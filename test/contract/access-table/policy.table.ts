import { firewallKeys, globalAdmins, managers, sessions, sessionsFrom } from "./callers.ts"

const all = (routes, expectation) =>
  Object.fromEntries(routes.map((route) => [route.replace(" ", " /api/v1/firewall/"), expectation]))

const readers = [...sessions, ...firewallKeys]
const rules = ["enable_supply_chain_firewall", "enable_firewall_rules_engine"]
const allowlist = ["enable_firewall_tiered_allowlist"]

export default {
  ...all(["GET rules", "GET rules/templates"], { admits: readers, flags: rules }),
  ...all(["POST rules", "POST rules/preview", "PUT rules/:rule_id", "DELETE rules/:rule_id"], {
    admits: managers,
    flags: rules,
  }),

  ...all(["GET allowlist/version", "GET allowlist/effective"], { admits: readers, flags: allowlist }),
  ...all(
    ["GET allowlist", "POST allowlist", "DELETE allowlist/:entry_id", "GET allowlist/export", "POST allowlist/import"],
    { admits: managers, flags: allowlist },
  ),
  "GET /api/v1/admin/settings/allowlist_malicious_gate_posture": { admits: globalAdmins },
  "PUT /api/v1/admin/settings/allowlist_malicious_gate_posture": { admits: globalAdmins },

  ...all(
    [
      "GET exceptions",
      "POST exceptions",
      "GET exceptions/:id",
      "POST exceptions/:id/approve",
      "POST exceptions/:id/reject",
      "POST exceptions/bulk-preview",
      "POST exceptions/bulk-approve",
      "POST exceptions/bulk-reject",
    ],
    { admits: sessionsFrom("registered"), flags: ["enable_firewall_exception_requests"] },
  ),
  ...all(["POST exceptions/:id/revoke"], {
    admits: sessionsFrom("free"),
    flags: ["enable_firewall_exception_requests"],
  }),
  ...all(["POST approvals/:id/revoke"], { admits: sessionsFrom("free"), flags: ["enable_firewall_approval_workflow"] }),
  "GET /api/v1/firewall/audit": { admits: sessionsFrom("registered") },
}

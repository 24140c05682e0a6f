import { agentKeys, anonymous, firewallKeys, globalAdmins, managers, sessions, sessionsFrom } from "./callers.ts"

const workflow = "enable_firewall_approval_workflow"
const endpointMode = "enable_firewall_endpoint_mode"

// Authority over one approval is beyond the gate: approvals.test.ts has that table.
const deciding = { admits: sessions, flags: [workflow] }
const notifying = { admits: managers, flags: ["enable_supply_chain_firewall"] }
const licensed = (admits) => ({ admits, flags: ["enable_scf_seat_licensing"] })
const issuing = { admits: sessions, flags: [endpointMode, "enable_firewall_enrollment_token_issuance"] }
const inEndpointMode = (admits) => ({ admits, flags: [endpointMode] })

export default {
  "GET /api/v1/firewall/approvals": {
    admits: [...sessionsFrom("enterprise"), "enterprise firewall key"],
    flags: [workflow, "show_firewall_approvals_page"],
  },
  "POST /api/v1/firewall/approvals/bulk-preview": deciding,
  "POST /api/v1/firewall/approvals/bulk-approve": deciding,
  "POST /api/v1/firewall/approvals/bulk-reject": deciding,
  "POST /api/v1/firewall/approvals/:id/approve": deciding,
  "POST /api/v1/firewall/approvals/:id/reject": deciding,

  "GET /api/v1/firewall/notifications": notifying,
  "POST /api/v1/firewall/notifications/test": notifying,
  "GET /api/v1/firewall/notifications/secret": notifying,
  "POST /api/v1/firewall/notifications/secret/rotate": notifying,

  "GET /api/v1/firewall/license": licensed(sessions),
  "POST /api/v1/firewall/license/seat-request": licensed(sessions),
  "GET /api/v1/firewall/license/seat-requests": licensed(sessions),
  "PUT /api/v1/admin/organizations/:id/firewall-license": { admits: globalAdmins },
  "GET /api/v1/admin/seat-requests": licensed(globalAdmins),
  "POST /api/v1/admin/seat-requests/:id/approve": licensed(globalAdmins),
  "POST /api/v1/admin/seat-requests/:id/reject": licensed(globalAdmins),

  "POST /api/v1/firewall/enrollment-tokens": issuing,
  "GET /api/v1/firewall/enrollment-tokens": issuing,
  "DELETE /api/v1/firewall/enrollment-tokens/:token_id": issuing,
  "GET /api/v1/firewall/devices": inEndpointMode(sessions),
  "DELETE /api/v1/firewall/devices/:device_id": inEndpointMode(sessions),

  "POST /api/v1/firewall/agent/enroll": inEndpointMode([...anonymous, ...firewallKeys]),
  "GET /api/v1/firewall/agent/policy": inEndpointMode(agentKeys),
  "GET /api/v1/firewall/agent/status": inEndpointMode(agentKeys),
  "POST /api/v1/firewall/agent/heartbeat": inEndpointMode(agentKeys),
  "POST /api/v1/firewall/agent/check": {
    admits: agentKeys,
    flags: [endpointMode, "enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  },
  "POST /api/v1/firewall/agent/evaluate": {
    admits: agentKeys,
    flags: [endpointMode, "enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  },
}

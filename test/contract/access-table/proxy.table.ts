import { agentKeys, firewallKeys, sessions } from "./callers.ts"

const proxying = { admits: [...sessions, ...agentKeys, ...firewallKeys], flags: ["enable_firewall_registry_proxy"] }
const forDevices = { admits: agentKeys, flags: ["enable_firewall_endpoint_mode"] }

export default {
  "GET /api/v1/firewall/agent/malware": forDevices,
  "GET /api/v1/firewall/agent/index": forDevices,
  "GET /api/v1/firewall/agent/changes": forDevices,
  "POST /api/v1/firewall/agent/reports": forDevices,
  "POST /api/v1/firewall/facts": {
    ...proxying,
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  },
  "POST /api/v1/firewall/proxy/screen": proxying,
  "POST /api/v1/firewall/proxy/admit": proxying,
  "POST /api/v1/firewall/proxy/audit": proxying,
}

import { agentKeys, firewallKeys, sessions } from "./callers.ts"

export default {
  "POST /api/v1/firewall/evaluate": {
    admits: [...sessions, ...firewallKeys],
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    whenOff: 503,
  },
  "POST /api/v1/firewall/verdicts": {
    admits: [...sessions, ...agentKeys, ...firewallKeys],
    flags: ["enable_extended_fields", "enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  },
  "POST /api/v1/firewall/check": {
    admits: [...sessions, ...firewallKeys],
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    whenOff: 503,
  },
}

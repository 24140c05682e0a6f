import type { Policy } from "../../kernel/access/policy.ts"

export const proxyPolicy = {
  flags: ["enable_firewall_registry_proxy"],
  accepts: ["agent", "firewall", "session"],
  rate: "proxy",
} as const satisfies Policy

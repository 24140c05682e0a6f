import type { ProxiedEcosystem } from "./ecosystems.ts"
import type { VerdictQuery } from "./verdicts.ts"

export const proxyIsOff = "The flag enable_firewall_registry_proxy is off"

/** An empty query, to learn whether the source of verdicts answers. */
export const probeOf = (ecosystem: ProxiedEcosystem): VerdictQuery => ({ ecosystem, name: "glacis", offers: [] })

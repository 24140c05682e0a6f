import type { ProxiedEcosystem } from "./ecosystems.ts"
import type { VerdictQuery } from "./verdicts.ts"

/** An empty query, to learn whether the source of verdicts answers. */
export const probeOf = (ecosystem: ProxiedEcosystem): VerdictQuery => ({ ecosystem, name: "glacis", offers: [] })

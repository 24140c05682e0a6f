import { createHash } from "node:crypto"
import { byEcosystem, type ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import type { NamedRegistry } from "../settings/sources.ts"

/** What a tool is given in place of its registries' own addresses. */
export interface ProxyAddresses {
  readonly defaults: Readonly<Record<ProxiedEcosystem, string>>
  readonly addressOf: (registry: NamedRegistry) => string
}

/** The same in every process, since `glacis system install` writes it for `glacis system` to serve. */
export const prefixOf = ({ written, only }: NamedRegistry): string =>
  `/via/${createHash("sha256")
    .update(JSON.stringify([written.replace(/(?<=\/\/)[^/]*@/, ""), only]))
    .digest("hex")
    .slice(0, 12)}`

export const addressesAt = (origin: string): ProxyAddresses => ({
  defaults: byEcosystem((ecosystem) => origin + proxiedEcosystems[ecosystem].registryPath),
  addressOf: (registry) => origin + prefixOf(registry) + proxiedEcosystems[registry.ecosystem].registryPath,
})

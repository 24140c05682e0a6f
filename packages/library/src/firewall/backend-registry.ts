import type { Registry } from "@glacis/adapters-http/firewall/proxy/registry"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import { screenListing } from "@glacis/domain/firewall/proxy/screen-listing"
import type { VerdictQuery } from "@glacis/domain/firewall/proxy/verdicts"
import { type DomainError, Forbidden, noSuchFeature, Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import type { Backend, BackendError } from "../backend/backend.ts"

export const proxyIsOff = "The flag enable_firewall_registry_proxy is off"

/** An empty query, to learn whether the source of verdicts answers. */
export const probeOf = (ecosystem: ProxiedEcosystem): VerdictQuery => ({ ecosystem, name: "glacis", offers: [] })

const toDomainError = (error: BackendError): DomainError => {
  if (error._tag === "ServerDown") return new Unavailable(error)
  if (error.detail === noSuchFeature().detail) return new Forbidden({ detail: proxyIsOff })
  return error._tag === "CommandFailed" ? new Forbidden(error) : error
}

const repeatable = { repeatable: true } as const

/** Verdicts from the local database or from a server. */
export const verdictsFrom = ({ call }: Backend): Pick<Registry, "verdictSource" | "audit"> => ({
  verdictSource: {
    screen: (query) => Effect.mapError(call(screenListing, query, repeatable), toDomainError),
    admit: (query) => Effect.mapError(call(admitDownload, query, repeatable), toDomainError),
  },
  audit: (input) => Effect.mapError(call(auditReleases, input, repeatable), toDomainError),
})

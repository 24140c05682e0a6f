import type { Registry } from "@glacis/adapters-http/firewall/proxy/registry"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import { screenListing } from "@glacis/domain/firewall/proxy/screen-listing"
import { type DomainError, Forbidden, Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import type { Backend, BackendError } from "../backend/backend.ts"

/** For the domain, a server that is down is `Unavailable`, and any other failure of a call is the server's refusal. */
export const toDomainError = (error: BackendError): DomainError => {
  if (error._tag === "ServerDown") return new Unavailable(error)
  // The key is this process's. A 401 passed on would make the package manager ask its user for a password.
  if (error._tag === "Unauthenticated") return new Forbidden({ code: "key_refused", detail: error.detail })
  return error._tag === "CommandFailed" ? new Forbidden({ detail: error.detail }) : error
}

/** These calls look up no record, so only their route can be missing. */
const toProxyError = (error: BackendError): DomainError =>
  error._tag === "NotFound"
    ? new Forbidden({ code: "proxy_off", detail: "The flag enable_firewall_registry_proxy is off" })
    : toDomainError(error)

const repeatable = { repeatable: true } as const

/** Verdicts from the local database or from a server. */
export const verdictsFrom = ({ call }: Backend): Pick<Registry, "verdictSource" | "audit"> => ({
  verdictSource: {
    screen: (query) => Effect.mapError(call(screenListing, query, repeatable), toProxyError),
    admit: (query) => Effect.mapError(call(admitDownload, query, repeatable), toProxyError),
  },
  audit: (input) => Effect.mapError(call(auditReleases, input, repeatable), toProxyError),
})

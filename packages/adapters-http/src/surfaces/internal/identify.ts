import { acceptsKind, type Policy } from "@glacis/domain/kernel/access/policy"
import { admit } from "@glacis/domain/surfaces/internal/admit"
import { Effect, Predicate } from "effect"
import type { HttpServerRequest } from "effect/http"
import { TrustedProxyHops } from "../../identity/client-address.ts"
import { addressOf, cookieCredential, headerCredential } from "../../identity/identify.ts"

type Request = HttpServerRequest.HttpServerRequest

const hostnameOf = (url: string): string | undefined => (URL.canParse(url) ? new URL(url).hostname : undefined)

/**
 * `X-Forwarded-Host` counts only behind the operator's own proxies, and then only the value that the last proxy wrote.
 */
const hostsOf = ({ headers }: Request, hops: number): ReadonlyArray<string> => {
  const forwarded = hops === 0 ? undefined : headers["x-forwarded-host"]?.split(",").at(-1)?.trim()
  const asUrls = [forwarded, headers.host].filter(Predicate.isString).map((host) => `http://${host}`)
  return [...asUrls, headers.origin ?? "", headers.referer ?? ""].map(hostnameOf).filter(Predicate.isString)
}

/** Who calls `/internal/v1/*`, once the network and the credential are checked. */
export const identifyInternal = Effect.fnUntraced(function* (request: Request, policy: Pick<Policy, "accepts">) {
  const { headers, method, url } = request
  const sent = headers["x-int-key"] ?? headerCredential(request)
  const presented = {
    credential: sent ?? (acceptsKind(policy, "session") ? yield* cookieCredential(request) : undefined),
    companion: headers["x-int-token"],
    address: yield* addressOf(request),
    hosts: hostsOf(request, yield* TrustedProxyHops),
    method,
    path: url.replace(/\?.*/s, "").slice(0, 512),
  }
  return yield* admit(presented, policy)
})

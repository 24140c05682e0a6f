import type { LookupAddress } from "node:dns"
import { lookup } from "node:dns/promises"
import { DeliveryFailed } from "@glacis/domain/notifications/notifier"
import { Effect } from "effect"
import { type Allowance, destinationOf, isAddress, isListed, isPublicAddress } from "./address-guard.ts"
import { sendRequest } from "./outbound.ts"
import { OutboundError } from "./outbound-error.ts"
import { basicAuth, webFailure } from "./web.ts"

export interface GuardSettings {
  readonly offline: boolean
  readonly allowances: ReadonlyArray<Allowance>
  readonly userAgent: string
}

const maxRedirects = 3

const refused = (why: string): DeliveryFailed =>
  new DeliveryFailed({ detail: `${why}, and GLACIS_OUTBOUND_ALLOW does not list it`, final: true })

const resolve = (host: string): Effect.Effect<ReadonlyArray<LookupAddress>, DeliveryFailed> =>
  Effect.tryPromise(() => lookup(host, { all: true })).pipe(
    Effect.timeout("5 seconds"),
    Effect.mapError(() => new DeliveryFailed({ detail: `${host} does not resolve`, final: false })),
  )

/** Gives the addresses that may be connected to, or undefined for a host that the operator listed. */
export const vetUrl = Effect.fnUntraced(function* ({ offline, allowances }: GuardSettings, url: URL) {
  const { host, port } = destinationOf(url)
  if (!/^https?:$/.test(url.protocol)) return yield* refused(`${url.protocol} is not a web address`)
  if (isListed(allowances, { host, port })) return undefined
  const notPublic = refused(`${url.host} is a private, loopback or link-local address`)
  if (isAddress(host) && !isPublicAddress(host)) return yield* notPublic
  if (offline) return yield* refused(`${url.host} is not contacted while offline`)
  const addresses = yield* resolve(host)
  const permitted = ({ address }: LookupAddress): boolean =>
    isPublicAddress(address) || isListed(allowances, { host: address, port })
  return addresses.every(permitted) ? addresses : yield* notPublic
})

type Headers = Readonly<Record<string, string>>

const byName =
  "The proxy was given the address that Glacis checked; it is given the name if GLACIS_OUTBOUND_ALLOW lists it"

const postOnce = Effect.fnUntraced(function* (settings: GuardSettings, url: URL, own: Headers, body: string) {
  const addresses = yield* vetUrl(settings, url)
  const headers = { "content-type": "application/json", "user-agent": settings.userAgent, ...basicAuth(url), ...own }
  const response = yield* Effect.tryPromise({
    try: (signal) => sendRequest(url, { method: "POST", headers, body, addresses, signal }),
    catch: (error) => {
      // The origin alone: the path of a hook is often its secret.
      const { detail } = webFailure(url.origin, error)
      const pinnedAtProxy = addresses !== undefined && error instanceof OutboundError && error.fault === "proxy"
      return new DeliveryFailed({ detail: pinnedAtProxy ? `${detail}. ${byName}` : detail, final: false })
    },
  })
  response.body.destroy()
  return { status: response.statusCode, location: response.headers.location }
})

/** Posts JSON to a URL that a caller supplied, and vets every hop. The answer's body is never read. */
export const guardedPost = Effect.fnUntraced(function* (
  settings: GuardSettings,
  first: string,
  headers: Headers,
  body: string,
) {
  let url = new URL(first)
  for (let hop = 0; hop <= maxRedirects; hop++) {
    const { status, location } = yield* postOnce(settings, url, headers, body)
    if (status >= 200 && status < 300) return
    const redirected = [301, 302, 307, 308].includes(status) && typeof location === "string"
    if (!redirected || !URL.canParse(location, url.href)) {
      return yield* new DeliveryFailed({ detail: `${url.origin} answered ${status}`, final: status === 410 })
    }
    url = new URL(location, url)
  }
  return yield* new DeliveryFailed({ detail: `${new URL(first).origin} redirects too often`, final: true })
})

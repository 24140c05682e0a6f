import { authenticate } from "@glacis/domain/identity/credentials/authenticate"
import type { Policy } from "@glacis/domain/kernel/access/policy"
import { type DomainError, Forbidden } from "@glacis/domain/kernel/errors"
import { Effect, Option } from "effect"
import type { HttpServerRequest } from "effect/http"
import { clientAddress, TrustedProxyHops } from "./client-address.ts"
import { sessionCookie } from "./session-cookie.ts"

type Request = HttpServerRequest.HttpServerRequest

export const headerCredential = ({ headers }: Request): string | undefined =>
  headers["x-api-key"] ?? headers.authorization?.replace(/^\s*(ApiKey|Bearer)\s+/i, "")

/** SameSite does not tell ports or sibling subdomains apart, so the browser's word on the origin is checked too. */
const isCrossSiteWrite = ({ method, headers }: Request): boolean => {
  if (method === "GET" || method === "HEAD") return false
  const { "sec-fetch-site": site, origin, host } = headers
  if (site !== undefined) return site !== "same-origin" && site !== "none"
  return origin !== undefined && (!URL.canParse(origin) || new URL(origin).host !== host)
}

const crossSite = (): Forbidden => new Forbidden({ detail: "Cross-site request refused" })

export const addressOf = ({ remoteAddress, headers }: Request): Effect.Effect<string> =>
  TrustedProxyHops.useSync((hops) =>
    clientAddress(
      Option.getOrElse(remoteAddress, () => "unknown"),
      headers["x-forwarded-for"],
      hops,
    ),
  )

export const cookieCredential = (request: Request): Effect.Effect<string | undefined, Forbidden> => {
  const cookie = request.cookies[sessionCookie] || undefined
  return cookie !== undefined && isCrossSiteWrite(request) ? Effect.fail(crossSite()) : Effect.succeed(cookie)
}

export const identify = Effect.fnUntraced(function* (request: Request, { accepts }: Pick<Policy, "accepts">) {
  const address = yield* addressOf(request)
  // A sign-in is checked too, or another site could sign a visitor in to an account that it controls.
  if (accepts === "anyone") return yield* isCrossSiteWrite(request) ? crossSite() : authenticate(undefined, address)
  return yield* authenticate(headerCredential(request) ?? (yield* cookieCredential(request)), address)
})

/**
 * Whether the cookie should be cleared. A page cannot delete an HttpOnly cookie, and with a dead one it would be
 * refused even public data.
 */
export const hasEndedSession = (request: Request, { accepts }: Policy, error: DomainError): boolean =>
  error._tag === "Unauthenticated" &&
  accepts !== "anyone" &&
  accepts.includes("anonymous") &&
  headerCredential(request) === undefined &&
  request.cookies[sessionCookie] !== undefined

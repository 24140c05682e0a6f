import { createHash } from "node:crypto"
import { Predicate } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import type { Route } from "../api/route.ts"

type Finish = NonNullable<Route["finish"]>

export const cachingHeaders = (hash: string) => ({
  etag: `"${hash}"`,
  "cache-control": "private, max-age=0, must-revalidate",
})

/** Clients send the hash back bare, quoted, weak or in a list. */
export const holdsTag = ({ headers }: HttpServerRequest.HttpServerRequest, hash: string): boolean =>
  (headers["if-none-match"]?.split(",") ?? []).some((tag) =>
    [hash, "*"].includes(tag.trim().replace(/^(?:W\/)?"|"$/g, "")),
  )

const tagged = (
  response: HttpServerResponse.HttpServerResponse,
  hash: string,
  request: HttpServerRequest.HttpServerRequest,
) => {
  const caching = cachingHeaders(hash)
  if (!holdsTag(request, hash)) return HttpServerResponse.setHeaders(response, caching)
  const { "content-length": _length, "content-type": _type, ...headers } = response.headers
  return HttpServerResponse.empty({ status: 304, headers: { ...headers, ...caching } })
}

/**
 * Lets a client cache a reply. The ETag covers the bytes as shaped for this caller, so it reveals nothing of another
 * tier's reply.
 */
export const conditional: Finish = (response, _reply, request) =>
  response.body._tag === "Uint8Array"
    ? tagged(response, createHash("sha256").update(response.body.body).digest("hex"), request)
    : response

/** As `conditional`, for a reply that carries its own hash as `version`. */
export const taggedByVersion: Finish = (response, reply, request) =>
  Predicate.hasProperty(reply, "version") ? tagged(response, String(reply.version), request) : response

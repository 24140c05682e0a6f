import { type DomainError, isDenied } from "@glacis/domain/kernel/errors"
import { HttpServerResponse } from "effect/http"
import { errorCodeHeader, type HttpErrorCode } from "../../api/error-codes.ts"
import { statusOf } from "../../server/responses.ts"

/** A header and a status line hold printable ASCII alone. */
export const oneLine = (text: string): string => text.replace(/[^ -~]+/g, "?").slice(0, 1000)

/** npm shows a notice only from a reply that it does not store. Any other must be revalidated, to be judged again. */
export const cachingWith = (notice: string | undefined): Readonly<Record<string, string>> => ({
  "x-content-type-options": "nosniff",
  "content-security-policy": "sandbox",
  "cache-control": notice === undefined ? "private, no-cache" : "no-store",
  ...(notice !== undefined && { "npm-notice": oneLine(notice) }),
})

/** Each client prints another part of a refusal: the status line, the body's `error`, or the notice. */
export const refusal = (
  status: number,
  code: HttpErrorCode,
  detail: string,
  headers: Readonly<Record<string, string>> = {},
) => {
  const line = oneLine(detail)
  return HttpServerResponse.text(JSON.stringify({ error: line, detail: line }), {
    status,
    statusText: line,
    contentType: "application/json",
    headers: { ...cachingWith(status === 404 ? undefined : line), [errorCodeHeader]: code, ...headers },
  })
}

export const failure = (error: DomainError): HttpServerResponse.HttpServerResponse => {
  if (error._tag === "Unauthenticated")
    return refusal(401, error.code, `Glacis: ${error.detail}`, { "www-authenticate": 'Basic realm="Glacis"' })
  // Clients try a 502 again for a minute, and no retry brings other credentials.
  if (error._tag === "BadUpstream" && isDenied(error))
    return refusal(error.status ?? 403, error.code, `The upstream ${error.detail}`)
  const wait = error._tag === "LimitReached" ? { "retry-after": String(error.retryAfterSeconds) } : {}
  return refusal(statusOf(error), error.code, error.detail, wait)
}

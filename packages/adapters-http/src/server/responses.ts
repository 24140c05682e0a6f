import type { DomainError } from "@glacis/domain/kernel/errors"
import type { RateState } from "@glacis/domain/kernel/metering/rate-limit"
import { Predicate } from "effect"
import { HttpServerResponse } from "effect/http"
import { errorCodeHeader } from "../api/error-codes.ts"

type Headers = Readonly<Record<string, string>>

const statuses: Readonly<Record<DomainError["_tag"], number>> = {
  Refused: 400,
  Unauthenticated: 401,
  Forbidden: 403,
  NotFound: 404,
  Conflict: 409,
  NeedsAcknowledgement: 409,
  TooLarge: 413,
  InvalidInput: 422,
  LimitReached: 429,
  NotImplemented: 501,
  BadUpstream: 502,
  Unavailable: 503,
}

export const statusOf = (error: DomainError): number => statuses[error._tag]

export const jsonResponse = (
  status: number,
  body: unknown,
  headers: Headers = {},
): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.uint8Array(Buffer.from(JSON.stringify(body)), {
    status,
    contentType: "application/json",
    headers: { "x-content-type-options": "nosniff", "cache-control": "no-store", ...headers },
  })

export const errorResponse = (error: DomainError, headers: Headers = {}): HttpServerResponse.HttpServerResponse =>
  jsonResponse(
    statusOf(error),
    error._tag === "NeedsAcknowledgement"
      ? { message: error.detail, linkage: error.linkage }
      : {
          detail: error.detail,
          ...(error._tag === "InvalidInput" && { errors: error.errors }),
          ...(error._tag === "Refused" && error.linkage && { linkage: error.linkage }),
          ...(error._tag === "Forbidden" && Predicate.isObject(error.beside) && error.beside),
        },
    {
      ...headers,
      [errorCodeHeader]: error.code,
      ...("retryAfterSeconds" in error && { "retry-after": String(error.retryAfterSeconds) }),
    },
  )

const httpStatuses = { method_not_allowed: 405, range_not_satisfiable: 416, internal_error: 500 } as const

/** An error that the domain does not know of. */
export const httpErrorResponse = (
  code: keyof typeof httpStatuses,
  detail: string,
  headers: Headers,
): HttpServerResponse.HttpServerResponse =>
  jsonResponse(httpStatuses[code], { detail }, { ...headers, [errorCodeHeader]: code })

export const rateHeaders = (rate: RateState | undefined): Headers =>
  rate === undefined
    ? {}
    : {
        "x-ratelimit-limit": String(rate.limit),
        "x-ratelimit-remaining": String(Math.max(0, rate.limit - rate.used)),
        "x-ratelimit-reset": String(rate.resetsAt),
      }

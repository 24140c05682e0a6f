import type { FlagStore } from "@glacis/domain/kernel/access/flags"
import type { DomainError } from "@glacis/domain/kernel/errors"
import { extendedErrorFields } from "@glacis/domain/kernel/shaping/extended-errors"
import { Data, Effect } from "effect"

export const faults = {
  invalidRequest: { code: -32600, title: "Invalid request" },
  methodNotFound: { code: -32601, title: "Method not found" },
  toolNotFound: { code: -32601, title: "Tool not found" },
  invalidParams: { code: -32602, title: "Invalid params" },
  failed: { code: -32000, title: "Request failed" },
  denied: { code: -32001, title: "Permission denied" },
  resourceNotFound: { code: -32002, title: "Resource not found" },
  headerMismatch: { code: -32020, title: "Header mismatch" },
  unsupportedVersion: { code: -32022, title: "Unsupported protocol version" },
} as const

export type Fault = keyof typeof faults

export class RpcError extends Data.TaggedError("RpcError")<{
  readonly code: number
  readonly message: string
  readonly data: { readonly details: string }
}> {}

/** The message repeats the details, since it is all that most clients show. */
export const rpcError = (fault: Fault, details: string, more: object = {}): RpcError =>
  new RpcError({ code: faults[fault].code, message: `${faults[fault].title}: ${details}`, data: { details, ...more } })

const faultByTag: Readonly<Record<DomainError["_tag"], Fault>> = {
  InvalidInput: "invalidParams",
  Refused: "invalidParams",
  TooLarge: "invalidParams",
  Unauthenticated: "denied",
  Forbidden: "denied",
  NotFound: "failed",
  Conflict: "failed",
  NeedsAcknowledgement: "failed",
  LimitReached: "failed",
  NotImplemented: "failed",
  BadUpstream: "failed",
  Unavailable: "failed",
}

export const isDenial = (error: DomainError): boolean => faultByTag[error._tag] === "denied"

export const detailsOf = (error: DomainError): string =>
  error._tag === "LimitReached" ? `${error.detail}. Try again in ${error.retryAfterSeconds} s` : error.detail

export const failAsRpc = (error: DomainError): Effect.Effect<never, RpcError, FlagStore> =>
  Effect.flatMap(extendedErrorFields({ code: error.code }), (fields) =>
    rpcError(faultByTag[error._tag], detailsOf(error), fields),
  )

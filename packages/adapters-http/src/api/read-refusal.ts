import {
  Conflict,
  type DomainError,
  Forbidden,
  InvalidInput,
  NeedsAcknowledgement,
  NotFound,
  Refused,
  TooLarge,
  Unauthenticated,
} from "@glacis/domain/kernel/errors"
import { Option, Schema } from "effect"
import { errorCodeHeader } from "./error-codes.ts"

const Strings = Schema.Array(Schema.String)

const Linkage = Schema.Struct({
  status: Schema.Literals(["exact", "wildcard_covers_compromised", "indeterminate"]),
  signals: Strings,
  sources: Strings,
})

const fields = {
  detail: Schema.String,
  errors: Schema.optionalKey(Schema.Array(Schema.Struct({ path: Schema.String, message: Schema.String }))),
  linkage: Schema.optionalKey(Linkage),
}

const Problem = Schema.Struct(fields)
type Problem = typeof Problem.Type

/** The malicious gate calls its text `message`. */
const GateProblem = Schema.Struct({ ...fields, linkage: Linkage }).pipe(Schema.encodeKeys({ detail: "message" }))

const decodeProblem = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Union([Problem, GateProblem])))

export const readProblem = (text: string): Problem | undefined => Option.getOrUndefined(decodeProblem(text))

type ReplyHeaders = Pick<Headers, "get">

/**
 * A gateway or a captive portal answers 401 and 403 too. A reply without a code still counts when it has the shape
 * and the `nosniff` of every Glacis error: the server may be older, and its refusal must not pass for an outage.
 */
const isFromGlacis = (headers: ReplyHeaders): boolean =>
  headers.get(errorCodeHeader) !== null || headers.get("x-content-type-options") !== null

/** The error that the use case failed with. Undefined for a limit, for an outage, and for what is not from Glacis. */
export const refusalOf = (status: number, headers: ReplyHeaders, problem: Problem): DomainError | undefined => {
  if (!isFromGlacis(headers)) return undefined
  const { detail, errors = [], linkage } = problem
  const code = headers.get(errorCodeHeader)
  switch (status) {
    case 400:
      return new Refused({ detail, ...(linkage && { linkage }) })
    case 401:
      return new Unauthenticated({ detail })
    case 403:
      return new Forbidden({ detail })
    case 404:
      return new NotFound({ detail, ...(code === "no_such_feature" && { code }) })
    case 409:
      return linkage === undefined ? new Conflict({ detail }) : new NeedsAcknowledgement({ detail, linkage })
    case 413:
      return new TooLarge({ detail })
    case 422:
      return new InvalidInput({ detail, errors })
    default:
      return undefined
  }
}

import { Data } from "effect"

interface Detail {
  /** One line, in the user's terms. It may be reworded, so programs go by the error's tag or code. */
  readonly detail: string
}

type WithDefaultCode<Fields extends { readonly code: string }> = Omit<Fields, "code"> & Partial<Pick<Fields, "code">>

/** How what an allow would admit is tied to known malware. */
export interface Linkage {
  readonly status: "exact" | "wildcard_covers_compromised" | "indeterminate"
  readonly signals: ReadonlyArray<string>
  /** The ids of the malware reports. */
  readonly sources: ReadonlyArray<string>
}

/** Input that does not fit its schema. */
export class InvalidInput extends Data.TaggedError("InvalidInput")<
  Detail & { readonly errors: ReadonlyArray<{ readonly path: string; readonly message: string }> }
> {
  readonly code = "invalid_input"
}

/** Well-formed input that a rule of the product refuses. */
export class Refused extends Data.TaggedError("Refused")<
  Detail & {
    /** Set when the malicious gate refuses. */
    readonly linkage?: Linkage
  }
> {
  readonly code = "refused"
}

export class Unauthenticated extends Data.TaggedError("Unauthenticated")<Detail> {
  readonly code = "unauthenticated"
}

interface Denial extends Detail {
  readonly code: "forbidden" | "key_refused" | "proxy_off"
  /** The part of the reply that the caller may have all the same, already shaped. */
  readonly beside?: unknown
}

export class Forbidden extends Data.TaggedError("Forbidden")<Denial> {
  constructor(fields: WithDefaultCode<Denial>) {
    super({ code: "forbidden", ...fields })
  }
}

interface Absence extends Detail {
  readonly code: "not_found" | "no_such_feature"
}

export class NotFound extends Data.TaggedError("NotFound")<Absence> {
  constructor(fields: WithDefaultCode<Absence>) {
    super({ code: "not_found", ...fields })
  }
}

/** The call contradicts what is stored, as a duplicate or a second decision does. */
export class Conflict extends Data.TaggedError("Conflict")<Detail> {
  readonly code = "conflict"
}

/** An allow would admit what is, or may be, malware. The same call passes with an acknowledgement. */
export class NeedsAcknowledgement extends Data.TaggedError("NeedsAcknowledgement")<
  Detail & { readonly linkage: Linkage }
> {
  readonly code = "needs_acknowledgement"
}

export class TooLarge extends Data.TaggedError("TooLarge")<Detail> {
  readonly code = "too_large"
}

export class LimitReached extends Data.TaggedError("LimitReached")<Detail & { readonly retryAfterSeconds: number }> {
  readonly code = "limit_reached"
}

/** The answer cannot be given now: data is missing, or a store is down. */
export class Unavailable extends Data.TaggedError("Unavailable")<
  Detail & { readonly cause?: unknown; readonly retryAfterSeconds?: number }
> {
  readonly code = "unavailable"
}

export class NotImplemented extends Data.TaggedError("NotImplemented")<Detail> {
  readonly code = "not_implemented"
}

/** A service that Glacis relies on answered, but not as it should. */
export class BadUpstream extends Data.TaggedError("BadUpstream")<
  Detail & { readonly status?: number; readonly unreachable?: boolean; readonly pauseSeconds?: number }
> {
  readonly code = "bad_upstream"
}

/** The service wants other credentials, so asking it again is of no use. */
export const isDenied = ({ status }: BadUpstream): boolean => status === 401 || status === 403

/** Every way in which a use case can fail. A block is a result, and not one of these. */
export type DomainError =
  | BadUpstream
  | InvalidInput
  | Refused
  | Unauthenticated
  | Forbidden
  | NotFound
  | Conflict
  | NeedsAcknowledgement
  | TooLarge
  | LimitReached
  | NotImplemented
  | Unavailable

/** An error's tag in snake case, or a word of its own where a program must tell it from others of its kind. */
export type ErrorCode = DomainError["code"]

export const invalidField = (path: string, message: string): InvalidInput =>
  new InvalidInput({ detail: `${path}: ${message}`, errors: [{ path, message }] })

/** What an unknown path and a switched-off feature both answer, so that nobody can tell them apart. */
export const noSuchFeature = (): NotFound => new NotFound({ code: "no_such_feature", detail: "Not Found" })

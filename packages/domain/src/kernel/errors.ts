import { Data } from "effect"

interface Detail {
  /** One line, in the user's terms. */
  readonly detail: string
}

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
> {}

/** Well-formed input that a rule of the product refuses. */
export class Refused extends Data.TaggedError("Refused")<
  Detail & {
    /** Set when the malicious gate refuses. */
    readonly linkage?: Linkage
  }
> {}

export class Unauthenticated extends Data.TaggedError("Unauthenticated")<Detail> {}

export class Forbidden extends Data.TaggedError("Forbidden")<
  Detail & {
    /** The part of the reply that the caller may have all the same, already shaped. */
    readonly beside?: unknown
  }
> {}

export class NotFound extends Data.TaggedError("NotFound")<Detail> {}

/** The call contradicts what is stored, as a duplicate or a second decision does. */
export class Conflict extends Data.TaggedError("Conflict")<Detail> {}

/** An allow would admit what is, or may be, malware. The same call passes with an acknowledgement. */
export class NeedsAcknowledgement extends Data.TaggedError("NeedsAcknowledgement")<
  Detail & { readonly linkage: Linkage }
> {}

export class TooLarge extends Data.TaggedError("TooLarge")<Detail> {}

export class LimitReached extends Data.TaggedError("LimitReached")<Detail & { readonly retryAfterSeconds: number }> {}

/** The answer cannot be given now: data is missing, or a store is down. */
export class Unavailable extends Data.TaggedError("Unavailable")<
  Detail & { readonly cause?: unknown; readonly retryAfterSeconds?: number }
> {}

export class NotImplemented extends Data.TaggedError("NotImplemented")<Detail> {}

/** A service that Glacis relies on answered, but not as it should. */
export class BadUpstream extends Data.TaggedError("BadUpstream")<
  Detail & { readonly status?: number; readonly unreachable?: boolean; readonly pauseSeconds?: number }
> {}

/** The service wants other credentials, so asking it again is of no use. */
export const isDenied = ({ status }: BadUpstream): boolean => status === 401 || status === 403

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

export const invalidField = (path: string, message: string): InvalidInput =>
  new InvalidInput({ detail: `${path}: ${message}`, errors: [{ path, message }] })

/** What an unknown path and a switched-off feature both answer, so that nobody can tell them apart. */
export const noSuchFeature = (): NotFound => new NotFound({ detail: "Not Found" })

import { Duration, Schema } from "effect"
import { intBetween } from "../../kernel/paging.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Instant, toInstant } from "../../kernel/text.ts"
import { type AllowlistEntry, Scope } from "../../policy/cascade.ts"
import { TargetKind } from "../../policy/facts/facts.ts"

export const EntryVerdict = Schema.Literals(["allow", "block"])

/** What an entry says, without who said it. Every member of the tenant may read this much. */
export const EffectiveEntry = OpenStruct({
  package_name: Schema.String,
  /** Null means every version. */
  version: Schema.NullOr(Schema.String),
  /** Null, on a block, means every ecosystem. */
  ecosystem: Schema.NullOr(Schema.String),
  target_kind: TargetKind,
  scope: Scope,
  scope_ref: Schema.NullOr(Schema.String),
  verdict: EntryVerdict,
  overridable: Schema.Boolean,
  expires_at: Schema.NullOr(Instant),
}).annotate({ identifier: "EffectiveEntry" })
export type EffectiveEntry = typeof EffectiveEntry.Type

export const StoredEntry = Schema.Struct({
  ...open({ entry_id: Schema.String }),
  ...EffectiveEntry.fields,
  ...open({
    malicious_override_ack: Schema.Boolean,
    malicious_ack_by: Schema.NullOr(Schema.String),
    malicious_ack_at: Schema.NullOr(Instant),
    created_by: Schema.String,
    created_at: Instant,
    reason: Schema.optionalKey(Schema.NullOr(Schema.String)),
  }),
}).annotate({ identifier: "AllowlistEntry" })
export type StoredEntry = typeof StoredEntry.Type

/** The decision that wrote an allow. */
export const EntryOrigin = OpenStruct({ kind: Schema.Literals(["exception", "approval"]), id: Schema.String })
export type EntryOrigin = typeof EntryOrigin.Type

/** An entry as it is stored. Its origin would mean nothing in another tenant, so exports leave it out. */
export interface KeptEntry extends StoredEntry {
  readonly origin: EntryOrigin | null
}

/** An entry that has not passed the malicious gate yet. */
export interface EntryDraft extends EffectiveEntry {
  readonly malicious_override_ack: boolean
  readonly reason: string | null
  readonly origin?: EntryOrigin
  /** For a row of an export: when it was first written, in epoch milliseconds. */
  readonly firstWritten?: number
  /** Filled in as an allow is written. */
  readonly accepted?: AllowlistEntry["accepted"]
}

/** One level of a cascade. Only the organisation's has no reference. */
export type ScopeKey = Pick<EffectiveEntry, "scope" | "scope_ref">

/** 0 means never. */
export const ExpiryDays = intBetween(0, 36_500)

export const expiryAfter = (days: number, now: number): string | null =>
  days === 0 ? null : toInstant(now + Duration.toMillis(Duration.days(days)))

export const isLive = ({ expires_at }: Pick<EffectiveEntry, "expires_at">, now: number): boolean =>
  expires_at === null || Date.parse(expires_at) > now

/** Absent, blank and `*` all mean "any", which is stored as null. */
export const namedOrAny = (text: string | null | undefined): string | null => {
  const trimmed = text?.trim()
  return !trimmed || trimmed === "*" ? null : trimmed
}

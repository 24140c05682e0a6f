import { Schema } from "effect"
import { extended } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { AllowRequest } from "../../policy/authority.ts"
import type { Cascade } from "../../policy/cascade.ts"
import type { EntryDraft, EntryOrigin } from "../allowlist/entry.ts"

/** An exception request or an approval, in the terms that the two share. */
export interface Proposal {
  readonly origin: EntryOrigin
  readonly status: string
  readonly allowRequest: AllowRequest
  /** The cascade of the user or device that is to get the package. */
  readonly cascade: Cascade
  /** What approving writes. */
  readonly allow: EntryDraft
  /** The allowlist entry that granted the request, once it is approved. */
  readonly entryId: string | null
}

/** Set once the allow is withdrawn. The status stays `approved`, which records the decision. */
export const revocationFields = extended({
  revoked_by: Schema.NullOr(Schema.String),
  revoked_at: Schema.NullOr(Instant),
  revocation_reason: Schema.NullOr(Schema.String),
})

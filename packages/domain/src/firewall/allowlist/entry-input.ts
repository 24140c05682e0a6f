import { Effect, Result, Schema } from "effect"
import { invalidField } from "../../kernel/errors.ts"
import type { Tier } from "../../kernel/shaping/tier.ts"
import { FilledText, Optional, Text, toInstant, Uuid } from "../../kernel/text.ts"
import { maxVersionLength } from "../../packages/versions/version.ts"
import { Scope } from "../../policy/cascade.ts"
import { TargetKind } from "../../policy/facts/facts.ts"
import { tierRefusal } from "./access.ts"
import { type EntryDraft, EntryVerdict, ExpiryDays, expiryAfter, namedOrAny } from "./entry.ts"
import { type FindHolder, holderKinds } from "./holders.ts"
import { isPurl, resolveSubject, subjectFault } from "./subject.ts"

// Entries are compared exactly, so a block written as a pattern or a range would quietly block nothing.
export const ExactName = FilledText(512).check(
  Schema.makeFilter((name: string) => !name.includes("*") || "Expected one package's name. Patterns belong in a rule."),
  Schema.makeFilter(
    (name: string) =>
      isPurl(name) || !/\w(@|==)v?\d/.test(name) || "Expected the name alone. The version has a field of its own.",
  ),
)

const rangeSyntax = /^[\^~<>=![(]|[\s,|*]|\.x$/i

export const ExactVersion = Text(maxVersionLength).check(
  Schema.makeFilter(
    (text: string) => !rangeSyntax.test(namedOrAny(text) ?? "") || "Expected one version, or * for all, but no range",
  ),
)

const isoInstant = /^([1-9]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?(Z|[+-]\d\d:?\d\d)?$/

/** A time without a zone is UTC. NaN for a day that no calendar has, which `Date.parse` would roll over. */
export const parseInstant = (text: string): number => {
  const [, day = "", time = "00:00", zone = "Z"] = isoInstant.exec(text) ?? []
  const millis = Date.parse(`${day}T${time}${zone}`)
  return millis < Date.UTC(10_000, 0) && toInstant(Date.parse(day)).startsWith(day) ? millis : Number.NaN
}

export const InstantInput = Text(64).check(
  Schema.makeFilter((text: string) => !Number.isNaN(parseInstant(text)) || "Expected a date such as 2030-01-31"),
)

export const maxReasonLength = 2000

export const EntryInput = Schema.Struct({
  package_name: ExactName,
  version: Optional(ExactVersion),
  ecosystem: Optional(Text(64)),
  target_kind: Optional(TargetKind),
  scope: Scope,
  scope_ref: Optional(Text(254)).annotateKey({ description: "The id or the name of the user, team or device" }),
  verdict: Optional(EntryVerdict),
  overridable: Optional(Schema.Boolean),
  expires_days: Optional(ExpiryDays),
  expires_at: Optional(InstantInput),
  malicious_override_ack: Optional(Schema.Boolean),
  reason: Optional(Text(maxReasonLength)),
})

type EntryInput = typeof EntryInput.Type

/**
 * An allow may name an id that this tenant lacks, as another tenant's export does, since it then admits nothing. A
 * block may not, since it would silently block nothing.
 */
const scopeRefOf = Effect.fnUntraced(function* ({ scope, scope_ref, verdict }: EntryInput, findHolder: FindHolder) {
  if (scope === "org") return null
  const named = namedOrAny(scope_ref)
  if (named === null) return yield* invalidField("scope_ref", `Expected the id or name of the ${holderKinds[scope]}`)
  const holder = findHolder(scope, named)
  if (Result.isSuccess(holder)) return holder.success
  if (verdict !== "block" && Schema.is(Uuid)(named)) return named.toLowerCase()
  return yield* invalidField("scope_ref", holder.failure)
})

/** The user, team or device that must be looked up before `toDraft` is called. */
export const namedHolder = ({ scope_ref }: EntryInput): ReadonlyArray<string> => (scope_ref ? [scope_ref.trim()] : [])

/** The guards that come before the malicious gate. */
export const toDraft = Effect.fnUntraced(function* (
  input: EntryInput,
  { orgTier, findHolder, now }: { readonly orgTier: Tier; readonly findHolder: FindHolder; readonly now: number },
) {
  const { scope, expires_days, expires_at } = input
  const refusal = tierRefusal(orgTier, scope)
  if (refusal !== undefined) return yield* refusal
  const scopeRef = yield* scopeRefOf(input, findHolder)
  if (expires_at && expires_days) return yield* invalidField("expires_at", "Expected either this or expires_days")
  const draft: EntryDraft = {
    ...(yield* resolveSubject({
      package_name: input.package_name.trim(),
      version: namedOrAny(input.version),
      ecosystem: namedOrAny(input.ecosystem),
      target_kind: input.target_kind ?? "package",
    })),
    scope,
    scope_ref: scopeRef,
    verdict: input.verdict ?? "allow",
    overridable: input.overridable ?? true,
    expires_at: expires_at ? toInstant(parseInstant(expires_at)) : expiryAfter(expires_days ?? 0, now),
    malicious_override_ack: input.malicious_override_ack ?? false,
    reason: input.reason?.trim() || null,
  }
  return yield* subjectFault(draft) ?? Effect.succeed(draft)
})

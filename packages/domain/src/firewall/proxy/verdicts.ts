import { Duration, type Effect, Schema } from "effect"
import type { DomainError } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, Instant, Text, timeRange, toInstant } from "../../kernel/text.ts"
import type { NameFacts } from "../../packages/registry/name-facts.ts"
import { RegistryUrl, type Release } from "../../packages/registry/registry.ts"
import type { RegistryAnswer } from "../../packages/registry/registry-facts.ts"
import { maxVersionLength } from "../../packages/versions/version.ts"
import { Action, refuses } from "../../policy/action.ts"
import type { Cascade } from "../../policy/cascade.ts"
import type { Decision } from "../../policy/decide.ts"
import { Gap, stopsInstall } from "../../policy/gaps/gaps.ts"
import type { Judged } from "../../policy/judge.ts"
import type { RequestScope } from "../exceptions/exception-command.ts"
import { ProxiedEcosystem } from "./ecosystems.ts"

const EpochMillis = Schema.Finite.check(Schema.isBetween(timeRange)).annotate({ description: "In epoch milliseconds" })

/** One file of a release, with what its metadata says. A fact on which that is silent is absent. */
export const ReleaseFile = Schema.Struct({
  file: FilledText(512),
  version: Text(maxVersionLength),
  published_at: Schema.optional(EpochMillis),
  /** Of a file without a date: it was there by then. */
  existed_at: Schema.optional(EpochMillis),
  license: Schema.optional(Text(2000)),
  has_install_script: Schema.optional(Schema.Boolean),
  /** Deprecated on npm, or yanked on PyPI. */
  deprecated: Schema.optional(Schema.Boolean),
})
export type ReleaseFile = typeof ReleaseFile.Type

export const maxReleaseFiles = 100_000

/** Asks for verdicts on files of one package. Released devices send these field names, and read `rulings` below. */
export const VerdictQuery = Schema.Struct({
  ecosystem: ProxiedEcosystem,
  name: FilledText(512),
  offers: Schema.Array(ReleaseFile).check(Schema.isMaxLength(maxReleaseFiles)),
  registry: Schema.optional(RegistryUrl),
  /** The user chose to install without the feeds, so a gap in them refuses nothing. */
  fail_open: Schema.optional(Schema.Boolean),
})
export type VerdictQuery = typeof VerdictQuery.Type

const FileVerdict = OpenStruct({
  file: Schema.String,
  version: Schema.String,
  action: Action,
  reason: Schema.String,
  /** When the file will be old enough, if nothing but its age stands against it. */
  passes_at: Schema.NullOr(Instant),
  /** The file is refused only for this, so an exception is not the way out. */
  gap: Schema.optional(Gap),
  /** The file is left out of a listing only because it pins this release, which is refused. */
  needs: Schema.optional(OpenStruct({ name: Schema.String, version: Schema.String })),
  /** A floor blocks it, which no exception outranks. */
  floor: Schema.optional(Schema.Boolean),
  /** It is blocked as confirmed malware. */
  malware: Schema.optional(Schema.Boolean),
  /** What to install in place of malware. */
  recommended_version: Schema.optional(Schema.String),
})
export type FileVerdict = typeof FileVerdict.Type

export const PackageVerdicts = OpenStruct({
  /** A file without one may pass. */
  rulings: Schema.Array(FileVerdict),
  sample_data: Schema.Boolean,
  /** What the feeds lack for these verdicts. */
  gaps: Schema.optional(Schema.Array(Gap)),
  /** What weakens all these verdicts, in words. */
  caveat: Schema.NullOr(Schema.String),
  /** The narrowest scope at which an exception would reach this caller. */
  exception_scope: Schema.Literals(["user", "team", "org"]),
  /** The caller, for `on_behalf_of` in a request for an exception. */
  exception_for: Schema.optionalKey(Schema.String),
  // The published name in the OpenAPI document.
}).annotate({ identifier: "Screening" })
export type PackageVerdicts = typeof PackageVerdicts.Type

/** Where a proxy gets its verdicts: from the database, from a server, or from what a device has kept of one. */
export interface VerdictSource<R = never> {
  /**
   * Says which files to leave out of a listing, and records nothing. A query of a whole index comes with its revision,
   * by which the verdicts may be cached.
   */
  screen(query: VerdictQuery, listingRevision?: string): Effect.Effect<PackageVerdicts, DomainError, R>
  /** Judges files that a client is about to get. Refusals and warnings are audited, and holds raise approvals. */
  admit(query: VerdictQuery): Effect.Effect<PackageVerdicts, DomainError, R>
}

export const requestScopeOf = ({ exception_for: id, exception_scope }: PackageVerdicts): RequestScope =>
  id === undefined ? exception_scope : { id }

export const exceptionScope = ({ userId, teamIds }: Cascade): PackageVerdicts["exception_scope"] =>
  userId !== undefined ? "user" : teamIds.length > 0 ? "team" : "org"

export const toRelease = (releaseFile: ReleaseFile, isPrivate = false): Release => ({
  version: releaseFile.version,
  publishedAt: isPrivate ? undefined : releaseFile.published_at,
  existedAt: releaseFile.existed_at === undefined ? undefined : { [releaseFile.file]: releaseFile.existed_at },
  license: releaseFile.license,
  hasInstallScript: releaseFile.has_install_script,
  deprecated: releaseFile.deprecated ? "deprecated" : undefined,
})

export const toRegistryAnswer = (
  releaseFile: ReleaseFile,
  { isPrivate, namesake, imitates }: NameFacts,
): RegistryAnswer => ({
  standing: isPrivate ? "private" : "listed",
  release: toRelease(releaseFile, isPrivate),
  namesake,
  imitates,
})

const passesAt = ({ published_at }: ReleaseFile, { action, decidedBy, matchingRules }: Decision): string | null => {
  if (!refuses(action) || decidedBy.kind !== "rule" || published_at === undefined) return null
  const waits = matchingRules.filter((rule) => refuses(rule.action)).map((rule) => rule.conditions.max_age_hours)
  const hours = Math.max(...waits.map((wait) => wait ?? Number.POSITIVE_INFINITY))
  return Number.isFinite(hours) ? toInstant(published_at + Duration.toMillis(Duration.hours(hours))) : null
}

/** `decision` is what `forInstall` made of a verdict. */
export const toFileVerdict = (
  releaseFile: ReleaseFile,
  { facts, decision }: Pick<Judged, "facts" | "decision">,
): FileVerdict => {
  const gap = decision.gaps.find(stopsInstall)
  return {
    file: releaseFile.file,
    version: releaseFile.version,
    action: decision.action,
    reason: decision.decidedBy.reason,
    passes_at: passesAt(releaseFile, decision),
    ...(gap && { gap }),
    ...(decision.action === "block" && decision.decidedBy.kind === "floor" && { floor: true }),
    ...(decision.action === "block" && facts.malware?.verdict === "MALICIOUS" && { malware: true }),
  }
}

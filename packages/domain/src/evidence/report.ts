import { Result, Schema } from "effect"
import { OpenStruct, open } from "../access/visibility.ts"
import { evidenceSources } from "../exploitation/loaded.ts"
import { sampleGap } from "../firewall/feed-gaps.ts"
import { type Gap, type GapCode, remedyOf } from "../firewall/gaps.ts"
import { ReportGap, reportGaps } from "../firewall/report-gaps.ts"
import type { Inventory, Unchecked } from "../firewall/scan.ts"
import { findEcosystem, type PackageRef } from "../packages/ecosystem.ts"
import { earliest } from "../packages/malware-history.ts"
import { packageOfPurl, parsePurl, purlOfPackage } from "../packages/purl.ts"
import { advisorySource } from "../sync/coverage.ts"
import type { SourceStatus } from "../sync/status.ts"
import { Instant } from "../text.ts"
import { LibraryEvidence, maxEvidencePurlLength, ruleVersion } from "./evidence.ts"

/** The replies for all of a subject's purls, with what an auditor needs to retrace them. */
export const EvidenceReport = Schema.Struct({
  ...LibraryEvidence.fields,
  ...open({
    generated_at: Instant,
    inputs: Schema.Array(OpenStruct({ name: Schema.String, sha256: Schema.String })),
    feeds: Schema.Array(
      OpenStruct({ name: Schema.String, data_date: Schema.NullOr(Instant), last_success: Schema.NullOr(Instant) }),
    ),
    /** Of the feeds that the evidence cannot do without, those that were not synced lately, or ever. */
    stale_feeds: Schema.Array(Schema.String),
    sample_data: Schema.Boolean,
    /** Entries of the inputs that name no release. */
    unchecked: Schema.Array(OpenStruct({ name: Schema.String, file: Schema.String, reason: Schema.String })),
    gaps: Schema.Array(ReportGap),
    /** Lockfiles that could not be read. */
    broken: Schema.Array(OpenStruct({ file: Schema.String, reason: Schema.String })),
    excluded_files: Schema.Int,
  }),
})
export type EvidenceReport = typeof EvidenceReport.Type

/** What a report is about. */
export interface EvidenceSubject extends Pick<EvidenceReport, "inputs" | "broken" | "excluded_files"> {
  readonly unchecked: ReadonlyArray<Unchecked>
  readonly purls: ReadonlyArray<string>
}

interface NamedPurl {
  readonly purl: string
  readonly file: string
}

const fits = ({ purl }: NamedPurl): boolean => purl.length <= maxEvidencePurlLength

const unanswered = (name: string, file: string, gap: GapCode, reason: string): Unchecked => ({
  name,
  file,
  gap,
  reason,
  local: false,
})

/** `typed` are purls that came from no file. */
export const toEvidenceSubject = (
  inputs: EvidenceSubject["inputs"],
  { packages, unchecked, broken = [], excluded = 0 }: Inventory,
  typed: ReadonlyArray<NamedPurl> = [],
): EvidenceSubject => {
  const named = [
    ...typed,
    ...packages.map((release) => ({ purl: purlOfPackage(release), file: release.files[0] ?? "" })),
  ]
  const tooLong = `has a package URL of more than ${maxEvidencePurlLength} characters`
  return {
    inputs,
    purls: [...new Set(named.filter(fits).map(({ purl }) => purl))],
    unchecked: [
      ...unchecked,
      ...named
        .filter((entry) => !fits(entry))
        .map(({ purl, file }) => unanswered(purl.slice(0, maxEvidencePurlLength), file, "unreadable_entry", tooLong)),
    ],
    broken,
    excluded_files: excluded,
  }
}

export const packagesOf = (purls: ReadonlyArray<string>): ReadonlyArray<PackageRef> =>
  purls.flatMap((purl) => Result.getOrUndefined(Result.map(parsePurl(purl), packageOfPurl)) ?? [])

/** A package that no advisory names has been checked, whether or not a registry knows it. */
const unresolvedEntries = ({ unresolved }: LibraryEvidence): ReadonlyArray<Unchecked> =>
  unresolved.flatMap(({ purl, reason }) => {
    if (reason === "malformed_purl") return [unanswered(purl, "", "unreadable_entry", "is no valid package URL")]
    return reason === "resolution_error"
      ? [unanswered(purl, "", "no_feed", "its ecosystem has no synced advisories, or the lookup failed")]
      : []
  })

const dataGaps = (isSample: boolean, staleFeeds: ReadonlyArray<string>): ReadonlyArray<Gap> =>
  isSample
    ? [sampleGap]
    : staleFeeds.map((feed) => ({
        code: feed === "kev" ? "stale_kev" : "stale_advisories",
        reason: `${feed} is stale or not synced`,
      }))

export const toEvidenceReport = (
  { inputs, purls, unchecked, broken, excluded_files }: EvidenceSubject,
  replies: ReadonlyArray<LibraryEvidence>,
  status: { readonly sample_data: boolean; readonly sources: ReadonlyArray<SourceStatus> },
  generatedAt: string,
): EvidenceReport => {
  const ecosystems = packagesOf(purls).flatMap(({ ecosystem }) => findEcosystem(ecosystem) ?? [])
  const essential = new Set([...ecosystems.map(advisorySource), "kev"])
  const feeds = status.sources.filter(({ name }) => essential.has(name) || ["nvd", ...evidenceSources].includes(name))
  const asOf = (key: keyof LibraryEvidence["as_of"]): string | null => earliest(replies.map(({ as_of }) => as_of[key]))
  const staleFeeds = feeds
    .filter(({ name, freshness }) => essential.has(name) && freshness !== "fresh")
    .map(({ name }) => name)
  const ofAll = (gap: Gap): ReportGap => ({ ...gap, names: [], count: purls.length, remedy: remedyOf(gap) ?? "" })
  return {
    rule_version: replies[0]?.rule_version ?? ruleVersion,
    generated_at: generatedAt,
    inputs,
    as_of: { kev: asOf("kev"), shadowserver: asOf("shadowserver"), library_intel: asOf("library_intel") },
    feeds: feeds.map(({ name, data_date, last_success }) => ({ name, data_date, last_success })),
    stale_feeds: staleFeeds,
    sample_data: status.sample_data,
    components: replies.flatMap(({ components }) => components),
    unresolved: replies.flatMap(({ unresolved }) => unresolved),
    unchecked: unchecked.map(({ name, file, reason }) => ({ name, file, reason })),
    gaps: [
      ...dataGaps(status.sample_data, staleFeeds).map(ofAll),
      ...reportGaps([], [...unchecked, ...replies.flatMap(unresolvedEntries)]),
    ],
    broken,
    excluded_files,
  }
}

import { Result, Schema } from "effect"
import { evidenceSources } from "../intel/exploitation/loaded.ts"
import { freshnessIn } from "../inventory/data-quality.ts"
import type { Inventory, Unchecked } from "../inventory/inventory.ts"
import { ReportGap, reportGaps } from "../inventory/report-gaps.ts"
import { requestsOf } from "../inventory/scan.ts"
import { OpenStruct, open } from "../kernel/shaping/visibility.ts"
import { Instant } from "../kernel/text.ts"
import { type Ecosystem, findEcosystem, type PackageRef } from "../packages/ecosystem.ts"
import { packageOfPurl, parsePurl, purlOfPackage } from "../packages/purl.ts"
import { earliest } from "../policy/facts/malware-history.ts"
import { advisoryGap, kevGap, sampleGap } from "../policy/gaps/feed-gaps.ts"
import { type Gap, type GapCode, remedyOf } from "../policy/gaps/gaps.ts"
import { advisorySource } from "../sync/coverage.ts"
import type { SourceStatus } from "../sync/status.ts"
import { LibraryEvidence, maxEvidencePurlLength, ruleVersion } from "./evidence.ts"
import { type FeedStanding, settle } from "./settle.ts"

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
    /** What a reader noticed about an entry, such as an address that names another package. */
    notes: Schema.Array(OpenStruct({ purl: Schema.String, note: Schema.String })),
    gaps: Schema.Array(ReportGap),
    /** Lockfiles that could not be read. */
    broken: Schema.Array(OpenStruct({ file: Schema.String, reason: Schema.String })),
    excluded_files: Schema.Int,
  }),
})
export type EvidenceReport = typeof EvidenceReport.Type

/** What a report is about. */
export interface EvidenceSubject extends Pick<EvidenceReport, "inputs" | "notes" | "broken" | "excluded_files"> {
  readonly unchecked: ReadonlyArray<Unchecked>
  readonly purls: ReadonlyArray<string>
  /** The members of `purls` that come from an entry with a gap, such as a version range. */
  readonly doubted: ReadonlySet<string>
  /** The registry of each package that does not come from the public one, by purl. */
  readonly registries: ReadonlyMap<string, string>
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
  inventory: Inventory,
  typed: ReadonlyArray<NamedPurl> = [],
): EvidenceSubject => {
  const { packages, unchecked, broken = [], excluded = 0 } = inventory
  const named = [
    ...typed,
    ...packages.map((release) => ({ purl: purlOfPackage(release), file: release.files[0] ?? "" })),
  ]
  const tooLong = `has a package URL of more than ${maxEvidencePurlLength} characters`
  const certain = new Set(named.filter(fits).map(({ purl }) => purl))
  const doubted = new Set(
    requestsOf({ packages: [], unchecked })
      .map(purlOfPackage)
      .filter((purl) => fits({ purl, file: "" }) && !certain.has(purl)),
  )
  return {
    inputs,
    purls: [...certain, ...doubted],
    doubted,
    registries: new Map(
      packages.flatMap((release) => (release.registry ? [[purlOfPackage(release), release.registry]] : [])),
    ),
    unchecked: [
      ...unchecked,
      ...named
        .filter((entry) => !fits(entry))
        .map(({ purl, file }) => unanswered(purl.slice(0, maxEvidencePurlLength), file, "unreadable_entry", tooLong)),
    ],
    notes: packages.flatMap((release) => release.notes?.map((note) => ({ purl: purlOfPackage(release), note })) ?? []),
    broken,
    excluded_files: excluded,
  }
}

/** The request for a batch of the subject's purls. */
export const requestFor = (subject: EvidenceSubject, purls: ReadonlyArray<string>) => {
  const registries = purls.flatMap((purl) => {
    const registry = subject.registries.get(purl)
    return registry === undefined ? [] : [{ purl, registry }]
  })
  return { purls, ...(registries.length > 0 && { registries }) }
}

export const packagesOf = (purls: ReadonlyArray<string>): ReadonlyArray<PackageRef> =>
  purls.flatMap((purl) => Result.getOrUndefined(Result.map(parsePurl(purl), packageOfPurl)) ?? [])

export const toEvidenceReport = (
  { inputs, purls, doubted, unchecked, notes, broken, excluded_files }: EvidenceSubject,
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
  const now = Date.parse(generatedAt)
  const feedGapOf = (ecosystem: Ecosystem): Gap | undefined =>
    status.sample_data ? sampleGap : advisoryGap(ecosystem, freshnessIn(status, advisorySource(ecosystem), now))
  const standingOf = (ecosystem: Ecosystem): FeedStanding => {
    const gap = feedGapOf(ecosystem)
    const dataDate = feeds.find(({ name }) => name === advisorySource(ecosystem))?.data_date ?? null
    return { gap: gap?.code === "stale_advisories" ? undefined : gap, dataDate }
  }
  const { components, unresolved, gaps } = settle(replies, doubted, standingOf)
  const forReport = (gap: Gap | undefined, count: number): ReadonlyArray<ReportGap> =>
    gap === undefined ? [] : [{ ...gap, names: [], count, remedy: remedyOf(gap) ?? "" }]
  const feedGaps = status.sample_data
    ? forReport(sampleGap, purls.length)
    : [
        ...[...new Set(ecosystems)].flatMap((ecosystem) =>
          forReport(feedGapOf(ecosystem), ecosystems.filter((other) => other === ecosystem).length),
        ),
        ...forReport(kevGap(freshnessIn(status, "kev", now)), purls.length),
      ]
  const ofPurls = gaps.map(({ purl, code, reason }) => unanswered(purl, "", code, reason))
  return {
    rule_version: replies[0]?.rule_version ?? ruleVersion,
    generated_at: generatedAt,
    inputs,
    as_of: { kev: asOf("kev"), shadowserver: asOf("shadowserver"), library_intel: asOf("library_intel") },
    feeds: feeds.map(({ name, data_date, last_success }) => ({ name, data_date, last_success })),
    stale_feeds: staleFeeds,
    sample_data: status.sample_data,
    components,
    unresolved,
    unchecked: unchecked.map(({ name, file, reason }) => ({ name, file, reason })),
    notes,
    gaps: [...feedGaps, ...reportGaps([], [...unchecked, ...ofPurls])],
    broken,
    excluded_files,
  }
}

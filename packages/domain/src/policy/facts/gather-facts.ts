import { Duration, Effect, type Types } from "effect"
import { condemned, type MalwareStanding, malwareOf } from "../../intel/malware/malware-verdict.ts"
import { VerdictLookup } from "../../intel/malware/verdict-lookup.ts"
import type { MalwareDecision, OwnVerdicts } from "../../intel/malware/verdict-store.ts"
import { psOssScore } from "../../intel/scoring/formulas/ps-oss.ts"
import { Unavailable } from "../../kernel/errors.ts"
import { oneAnswerEach } from "../../kernel/one-answer-each.ts"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import { nothingFound, type PackageDossier } from "../../packages/advisories/assess.ts"
import { conventions, Ecosystem, findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { isPossibleName } from "../../packages/possible-name.ts"
import { licenseCategory } from "../../packages/registry/license-category.ts"
import { publishedBy } from "../../packages/registry/listing.ts"
import type { Release } from "../../packages/registry/registry.ts"
import { type RegistryAnswer, RegistryFacts, type RegistryQuery } from "../../packages/registry/registry-facts.ts"
import { isExactVersion } from "../../packages/versions/version.ts"
import type { Coverage } from "../../sync/coverage.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { type FeedGaps, feedGapsOf, noFeedGap } from "../gaps/feed-gaps.ts"
import { type Gap, noGaps } from "../gaps/gaps.ts"
import type { PackageFacts, PackageRequest } from "./facts.ts"

/** One release's facts, with the records that they came from. */
export interface Examined {
  readonly request: PackageRequest
  readonly facts: PackageFacts
  readonly safeUpgrade: string
  readonly registry: RegistryAnswer
  /** The malware verdict with what it rests on. */
  readonly malware: MalwareStanding | null
  /** What the feeds and this instance know of all the package's releases. */
  readonly dossier: PackageDossier | undefined
  readonly own: OwnVerdicts | undefined
  /** The facts of another release of the same package. */
  readonly factsAt: (version: string, release: Release | undefined) => PackageFacts
}

/** A request, with its parts normalised. */
interface Subject {
  readonly request: PackageRequest
  readonly ecosystem: Ecosystem | undefined
  readonly name: string
  readonly version: string
}

const isPackage = ({ target_kind }: PackageRequest): boolean => (target_kind ?? "package") === "package"

const subjectOf = (request: PackageRequest): Subject => {
  const ecosystem = findEcosystem(request.ecosystem)
  return { request, ecosystem, name: normaliseName(ecosystem, request.name), version: request.version.trim() }
}

const queryOn = ({ request, ecosystem, name, version }: Subject): RegistryQuery => ({
  ecosystem: isPackage(request) && !request.unpinned ? ecosystem : undefined,
  name,
  version,
  registry: request.registry ?? undefined,
})

export const registryQueryOf = (request: PackageRequest): RegistryQuery => queryOn(subjectOf(request))

/** What the feeds can say of a release. */
type Covered = Pick<PackageFacts, "unchecked" | "gaps" | "kevGap" | "staleForHours" | "exploitationKnown">

const millisPerHour = 3_600_000

const uncovered = (gap: Gap): Covered => ({ unchecked: gap.reason, gaps: [gap], exploitationKnown: false })

const versionGap: Gap = { code: "no_exact_version", reason: "has no exact version" }

const coverOf = (subject: Subject, feeds: FeedGaps | undefined, isNamed: boolean, now: number): Covered => {
  const { request, ecosystem, name, version } = subject
  if (!isPackage(request)) return uncovered(noFeedGap(`the kind ${request.target_kind}`))
  if (ecosystem === undefined || feeds === undefined) return uncovered(noFeedGap(`the ${request.ecosystem} ecosystem`))
  // No advisory can match an impossible name, so finding none must not count as clean.
  if (!isNamed && !isPossibleName({ ecosystem, name }))
    return uncovered({ code: "no_feed", reason: `no ${ecosystem} package can have this name` })
  const { advisories, kev, staleSince } = feeds
  const isExact = !request.unpinned && isExactVersion(conventions[ecosystem].versions, version)
  const unchecked =
    advisories?.code === "not_synced"
      ? advisories.reason
      : advisories?.code === "sample_data" && !isNamed
        ? `${advisories.reason}, and it does not name this package`
        : null
  return {
    unchecked,
    gaps: advisories === undefined && isExact ? noGaps : [advisories ?? [], isExact ? [] : versionGap].flat(),
    kevGap: kev,
    staleForHours: staleSince === undefined ? undefined : Math.max(0, now - staleSince) / millisPerHour,
    exploitationKnown: kev?.code !== "missing_kev",
  }
}

const daysSinceCompromise = (
  dossier: PackageDossier | undefined,
  confirmed: ReadonlyArray<MalwareDecision>,
  checked: boolean,
  now: number,
): number | null | undefined => {
  const reports = dossier?.advisories.filter(({ malware }) => malware) ?? []
  if (reports.length + confirmed.length === 0) return checked ? null : undefined
  const dates = [
    ...reports.flatMap(({ published }) => published ?? []),
    ...confirmed.map(({ decidedAt }) => decidedAt),
  ].map(Date.parse)
  return dates.length === 0 ? undefined : Duration.toDays(Duration.millis(Math.max(0, now - Math.max(...dates))))
}

/** Age applies to a release that a registry lists, or may list. */
const hasAge = ({ standing, unasked }: RegistryAnswer, { gaps = noGaps }: Covered): boolean =>
  (standing === "listed" || standing === "unavailable") &&
  !unasked &&
  !gaps.some(({ code }) => code === "sample_data" || code === "no_exact_version" || code === "no_feed")

const registryGapOf = ({ standing, cause = "the registry did not answer" }: RegistryAnswer): string =>
  standing === "listed" ? "the registry does not tell it" : cause

const hoursSince = (time: number | undefined, now: number): number | undefined =>
  time === undefined ? undefined : Math.max(0, now - time) / millisPerHour

type Sources = Pick<Examined, "dossier" | "own" | "registry"> & { readonly cover: Covered }

export const toExamined = (
  { request, ecosystem, name, version }: Subject,
  { dossier, own, registry, cover }: Sources,
  now: number,
  orgId: string | undefined,
): Examined => {
  const confirmed = condemned(own, orgId)
  const { findings: all, safeUpgrade } =
    dossier?.assess(request.version, own && confirmed.map((release) => release.version)) ?? nothingFound
  const matching = request.unpinned ? all.filter(({ undetermined }) => !undetermined) : all
  const hasNamesake = registry.namesake === "certain"
  const findings = hasNamesake ? matching.filter(({ malware }) => !malware) : matching
  const isDated = hasAge(registry, cover)
  const undated = isDated ? undefined : null
  const { release, imitates } = registry
  const malware = malwareOf(version, findings, own, orgId)
  const facts: Types.Mutable<PackageFacts> = {
    targetKind: request.target_kind ?? "package",
    ecosystem: ecosystem ?? request.ecosystem.trim().toLowerCase(),
    knownEcosystem: ecosystem,
    name,
    version,
    findings,
    malware,
    mayHaveNamesake: registry.namesake === "possible",
    namesakeReport: hasNamesake ? matching.find(({ malware }) => malware)?.id : undefined,
    unchecked: cover.unchecked,
    gaps: cover.gaps,
    kevGap: cover.kevGap,
    staleForHours: cover.staleForHours,
    exploitationKnown: cover.exploitationKnown,
    daysSinceCompromise: daysSinceCompromise(
      hasNamesake ? undefined : dossier,
      confirmed,
      cover.unchecked === null,
      now,
    ),
    registryGap: isDated ? registryGapOf(registry) : undefined,
    ageHours: hoursSince(release?.publishedAt, now) ?? undated,
    minAgeHours: release && release.publishedAt === undefined ? hoursSince(publishedBy(release), now) : undefined,
    licenseCategory: release?.license === undefined ? undefined : licenseCategory(release.license),
    hasInstallScript: release?.hasInstallScript,
    typosquat: imitates === undefined ? undefined : imitates !== null,
    imitates,
    dev: request.dev ?? undefined,
    direct: request.direct ?? undefined,
  }
  facts.psOssScore = psOssScore(facts)
  const factsAt: Examined["factsAt"] = (other, itsRelease) => {
    const subject = { request: { ...request, version: other }, ecosystem, name, version: other }
    return toExamined(subject, { dossier, own, registry: { ...registry, release: itsRelease }, cover }, now, orgId)
      .facts
  }
  return { request, facts, safeUpgrade, registry, malware, dossier, own, factsAt }
}

/** What a host has looked up about one release. Each key is required, so that none is left out by accident. */
export interface ReleaseSources {
  /** Finding nothing counts as clean only where this vouches for the ecosystem's advisories. */
  readonly coverage: Coverage
  /** Undefined when no advisory names the package. */
  readonly dossier: PackageDossier | undefined
  /** `{ standing: "unavailable", unasked: true }` for a host that asks no registry. */
  readonly registry: RegistryAnswer
  readonly own: OwnVerdicts | undefined
}

/**
 * Builds the facts that `decide` takes from plain data, with every gap in them. `now` is in epoch milliseconds, and
 * `orgId` is the tenant whose own malware verdicts count.
 */
export const examineRelease = (
  request: PackageRequest,
  { coverage, registry, ...found }: ReleaseSources,
  now: number,
  orgId?: string,
): Examined => {
  const subject = subjectOf(request)
  const { dossier, own } = isPackage(request) ? found : { dossier: undefined, own: undefined }
  const feeds = subject.ecosystem && feedGapsOf(coverage, subject.ecosystem, now)
  const cover = coverOf(subject, feeds, dossier !== undefined, now)
  return toExamined(subject, { dossier, own, registry, cover }, now, orgId)
}

/** Looks up a whole batch at once. Fails, instead of calling everything clean, while no package data is loaded. */
export const gatherFacts = Effect.fnUntraced(function* (
  requests: ReadonlyArray<PackageRequest>,
  now: number,
  orgId?: string,
) {
  const advisoryLookup = yield* AdvisoryLookup
  const coverageLookup = yield* CoverageLookup
  const coverage = yield* coverageLookup.coverage
  if (yield* advisoryLookup.isEmpty) {
    return yield* new Unavailable({ detail: "No package data is loaded yet. Run `glacis sync`." })
  }
  const verdictLookup = yield* VerdictLookup
  const registryFacts = yield* RegistryFacts
  const keys = requests.map(subjectOf)
  // A skill or an extension may share its name with a package, and has nothing else in common with it.
  const lookups = keys.map((key) => (isPackage(key.request) ? key : { ...key, ecosystem: undefined }))
  const dossiers = yield* oneAnswerEach("AdvisoryLookup", keys, advisoryLookup.dossiers(lookups))
  const ownVerdicts = yield* oneAnswerEach("VerdictLookup", keys, verdictLookup.find(lookups))
  const answers = yield* registryFacts.lookUp(keys.map(queryOn))
  const feeds = new Map(Ecosystem.literals.map((ecosystem) => [ecosystem, feedGapsOf(coverage, ecosystem, now)]))
  const examined = keys.map((key, index) => {
    const dossier = dossiers[index]
    const cover = coverOf(key, key.ecosystem && feeds.get(key.ecosystem), dossier !== undefined, now)
    const registry: RegistryAnswer = answers[index] ?? { standing: "unavailable" }
    return toExamined(key, { dossier, own: ownVerdicts[index], registry, cover }, now, orgId)
  })
  return { examined, coverage }
})

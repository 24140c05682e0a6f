import { memoised } from "../../kernel/memoised.ts"
import { compareText } from "../../kernel/text.ts"
import { conventions, type Ecosystem } from "../ecosystem.ts"
import type { VersionScheme } from "../versions/scheme.ts"
import { readVersion, type Version } from "../versions/version.ts"
import type { PackageAdvisory } from "./advisory.ts"
import { affectedVersionsOf } from "./affected-versions.ts"
import { groupByAlias } from "./aliases.ts"
import type { CveSignals } from "./cve-signals.ts"
import type { Finding } from "./finding.ts"
import { compileMatcher, type Matcher } from "./ranges.ts"
import { severityOfScore, severityRank, worstSeverity } from "./severity.ts"
import { type Upgrades, upgradesOf } from "./upgrades.ts"

/** What a package's advisories say of one version. */
export interface Assessment {
  /** Worst first. */
  readonly findings: ReadonlyArray<Finding>
  /** Empty when there is nothing to fix, or when some finding has no fix. */
  readonly safeUpgrade: string
}

export interface FindingSources {
  /** The records that the finding rests on. */
  readonly records: ReadonlyArray<PackageAdvisory>
  readonly affectedVersions: ReadonlyArray<string>
}

/** All that is known about one package, compiled once and asked about many versions. */
export interface PackageDossier {
  readonly advisories: ReadonlyArray<PackageAdvisory>
  /** By CVE id. */
  readonly signals: ReadonlyMap<string, CveSignals>
  /**
   * `condemned` are versions known to be malicious from other sources than these advisories. They are never
   * recommended.
   */
  readonly assess: (version: string, condemned?: ReadonlyArray<string>) => Assessment
  readonly sourcesOf: (finding: Finding) => FindingSources
  readonly upgrades: Upgrades
}

interface Compiled {
  readonly advisory: PackageAdvisory
  readonly matcher: Matcher
}

interface Hit extends Compiled {
  readonly certain: boolean
  readonly evidence: string
}

export const nothingFound: Assessment = { findings: [], safeUpgrade: "" }

export const highest = (values: ReadonlyArray<number | null>): number | null =>
  values.reduce((max, value) => (value !== null && (max === null || value > max) ? value : max), null)

const earliest = (dates: ReadonlyArray<string | null | undefined>): string | undefined =>
  dates.flatMap((date) => date ?? []).sort(compareText)[0]

/** The lowest fixed version above `current` that none of `avoiding` matches. */
const lowestFix = (
  scheme: VersionScheme,
  current: Version | undefined,
  offering: ReadonlyArray<Compiled>,
  avoiding: ReadonlyArray<Pick<Compiled, "matcher">>,
): string | undefined =>
  current &&
  offering
    .flatMap(({ matcher }) => matcher.fixes)
    .filter((fix) => scheme.compare(fix.parsed, current.parsed) > 0)
    .sort((a, b) => scheme.compare(a.parsed, b.parsed))
    .find((fix) => avoiding.every(({ matcher }) => matcher.match(fix.text, fix).outcome === "unaffected"))?.text

const leadingFirst = (a: Hit, b: Hit): number =>
  Number(b.advisory.malware) - Number(a.advisory.malware) || compareText(a.advisory.id, b.advisory.id)

const toFinding = (
  group: ReadonlyArray<Hit>,
  fixedVersion: string | undefined,
  signals: ReadonlyMap<string, CveSignals>,
): Finding => {
  const hits = group.toSorted(leadingFirst)
  const records = hits.map(({ advisory }) => advisory)
  const [id = "", ...aliases] = new Set([...records.map(({ id }) => id), ...records.flatMap(({ aliases }) => aliases)])
  const cves = [id, ...aliases].flatMap((alias) => signals.get(alias) ?? [])
  const cvss = highest([...records, ...cves].map((source) => source.cvss))
  const undetermined = !hits.some(({ certain }) => certain)
  const malware = hits.some(({ advisory, certain }) => advisory.malware && (certain || undetermined))
  return {
    id,
    aliases: aliases.sort(compareText),
    summary: records.find(({ summary }) => summary !== "")?.summary ?? "",
    severity: malware ? "CRITICAL" : worstSeverity([severityOfScore(cvss), ...records.map(({ severity }) => severity)]),
    cvss,
    epss: highest(cves.map(({ epss }) => epss)),
    exploited: cves.some(({ exploited }) => exploited),
    published: earliest(records.map(({ published }) => published)),
    exploitedSince: earliest(cves.map(({ exploitedSince }) => exploitedSince)),
    malware,
    fixedVersion: fixedVersion ?? null,
    undetermined,
    evidence: hits.map(({ advisory, evidence }) => ({ advisory: advisory.id, match: evidence })),
    ...(malware && { traces: hits.flatMap(({ advisory, certain }) => (certain && advisory.trace) || []) }),
  }
}

const worstFirst = (a: Finding, b: Finding): number =>
  Number(b.malware) - Number(a.malware) ||
  Number(b.exploited) - Number(a.exploited) ||
  severityRank(b.severity) - severityRank(a.severity) ||
  (b.cvss ?? 0) - (a.cvss ?? 0) ||
  compareText(a.id, b.id)

const recordIdsOf = ({ evidence }: Finding): string => evidence.map(({ advisory }) => advisory).join(" ")

const rememberedVersions = 64
const mostListedVersions = 10_000

/** Prepares one package's advisories for matching many versions. `signals` are by CVE id. */
export const compileDossier = (
  ecosystem: Ecosystem,
  advisories: ReadonlyArray<PackageAdvisory>,
  signals: ReadonlyMap<string, CveSignals>,
): PackageDossier => {
  const scheme = conventions[ecosystem].versions
  // A package's advisories list much the same versions.
  const readListed = memoised(mostListedVersions, (text: string) => readVersion(scheme, text) ?? null)
  const compiled = advisories.map((advisory) => ({ advisory, matcher: compileMatcher(scheme, advisory, readListed) }))
  const malware = compiled.filter(({ advisory }) => advisory.malware)

  const assess = (text: string, condemned: ReadonlyArray<string>): Assessment => {
    const version = readVersion(scheme, text)
    const hits = compiled.flatMap((record): ReadonlyArray<Hit> => {
      const match = record.matcher.match(text.trim(), version)
      return match.outcome === "unaffected"
        ? []
        : [{ ...record, certain: match.outcome === "affected", evidence: match.evidence }]
    })
    if (hits.length === 0) return nothingFound
    const findings = groupByAlias(hits, ({ advisory }) => advisory)
      .map((group) => toFinding(group, lowestFix(scheme, version, group, group), signals))
      .sort(worstFirst)
    const allFixed = findings.every(({ fixedVersion }) => fixedVersion !== null)
    const unsafe = [...hits, ...malware, { matcher: compileMatcher(scheme, { versions: condemned, ranges: [] }) }]
    return { findings, safeUpgrade: (allFixed && lowestFix(scheme, version, hits, unsafe)) || "" }
  }

  const sourcesOf = ({ evidence }: Finding): FindingSources => {
    const records = advisories.filter(({ id }) => evidence.some(({ advisory }) => advisory === id))
    return { records, affectedVersions: affectedVersionsOf(ecosystem, records) }
  }

  const rememberedAssessment = memoised(rememberedVersions, (text: string) => assess(text, []))
  return {
    advisories,
    signals,
    sourcesOf: memoised(2 * advisories.length, sourcesOf, recordIdsOf),
    upgrades: upgradesOf(scheme, {
      fixes: compiled.flatMap(({ matcher }) => matcher.fixes),
      isClean: (version) =>
        compiled.every(({ matcher }) => matcher.match(version.text, version).outcome === "unaffected"),
      findingsOf: (text) => rememberedAssessment(text).findings,
    }),
    assess: (text, condemned = []) => (condemned.length > 0 ? assess(text, condemned) : rememberedAssessment(text)),
  }
}

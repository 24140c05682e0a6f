import { Effect } from "effect"
import { findExploitation } from "../../../intel/exploitation/exploitation.ts"
import { hasAny } from "../../../intel/exploitation/loaded.ts"
import { mayBeMalware } from "../../../intel/malware/malware-facts.ts"
import { invalidField, NotFound } from "../../../kernel/errors.ts"
import { highest } from "../../../packages/advisories/assess.ts"
import { worstSeverity } from "../../../packages/advisories/severity.ts"
import { notCovered } from "../../../policy/facts/examine.ts"
import { observedAt } from "../../../policy/facts/malware-history.ts"
import { advisorySource } from "../../../sync/coverage.ts"
import { confidenceClass, type SeverityClass, severityClass } from "../classes.ts"
import { type Description, exactEntity, type SearchTerms } from "../entity.ts"
import { ascending, categoryOf, malwareDetails, psOssBand } from "../malware-details.ts"
import { compromisedIn, type PackageSubject, subjectOf, type Viewer } from "../subject.ts"
import { cveIdsOf, ownSources } from "../subject-sources.ts"

/** A finding without a severity is UNKNOWN, never NONE. Malware is CRITICAL, also when only an admin says so. */
const worstClass = (subject: PackageSubject): SeverityClass => {
  const { findings } = subject.examined.facts
  if (subject.isLibrary ? compromisedIn(subject).length > 0 : subject.standing?.verdict === "MALICIOUS")
    return "CRITICAL"
  return findings.length === 0 ? "NONE" : severityClass(worstSeverity(findings.map(({ severity }) => severity)))
}

/** A name that nothing knows may be a typing error, so it must not read as a package without flaws. */
const knownSubject = Effect.fnUntraced(function* (purl: string, kind: "library" | "release", viewer: Viewer) {
  const subject = yield* subjectOf(purl, kind, viewer)
  const { examined, history, identity } = subject
  if (examined.facts.unchecked !== null) return yield* notCovered(examined.facts.unchecked)
  if (examined.dossier !== undefined || history.length > 0 || examined.registry.listing !== undefined) return subject
  return yield* new NotFound({ detail: `No advisory, scan or registry fact names ${identity.purl}` })
})

const describeFindings = Effect.fnUntraced(function* (subject: PackageSubject) {
  const { identity, examined, coverage } = subject
  const { findings } = examined.facts
  const exploitation = yield* findExploitation(cveIdsOf(findings))
  const isListed = exploitation.some(({ evidence }) => evidence.kev !== null)
  return {
    about: { id: identity.purl, feeds: [advisorySource(identity.ecosystem), "nvd", "kev", "epss"], subject },
    scoring: { cvss: highest(findings.map(({ cvss }) => cvss)), epss: highest(findings.map(({ epss }) => epss)) },
    classification: { severity_class: worstClass(subject), vulnerability_count: findings.length },
    exploitation: { kev_listed: hasAny(coverage, ["kev"]) ? isListed : null },
  }
})

const getLibrary = Effect.fnUntraced(function* (purl: string, viewer: Viewer) {
  const subject = yield* knownSubject(purl, "library", viewer)
  const { about, classification, ...facts } = yield* describeFindings(subject)
  const { version: _none, ...identity } = subject.identity
  const any_version_compromised = compromisedIn(subject).length > 0
  return {
    ...about,
    deterministic: { identity, ...facts, classification: { ...classification, any_version_compromised } },
  } satisfies Description
})

const getRelease = Effect.fnUntraced(function* (purl: string, viewer: Viewer) {
  const subject = yield* knownSubject(purl, "release", viewer)
  const { identity, examined, standing } = subject
  const { about, classification, ...facts } = yield* describeFindings(subject)
  return {
    ...about,
    findings: ownSources(standing),
    deterministic: {
      identity,
      ...facts,
      classification: {
        ...classification,
        verdict: standing?.verdict ?? null,
        version_match_undetermined: examined.facts.findings.some(({ undetermined }) => undetermined),
      },
      remediation: { safe_upgrade_version: examined.safeUpgrade },
      service: { ps_oss_band: psOssBand(examined.facts.psOssScore) },
    },
  } satisfies Description
})

/** A SUSPECT release that the caller may not see answers exactly as one without a verdict. */
const getMalware = Effect.fnUntraced(function* (purl: string, viewer: Viewer) {
  const subject = yield* subjectOf(purl, "release", viewer)
  const { identity, examined, standing } = subject
  const { facts, dossier } = examined
  if (standing?.verdict !== "MALICIOUS") {
    if (facts.unchecked !== null) return yield* notCovered(facts.unchecked)
    if (mayBeMalware(facts)) {
      return yield* invalidField("purl", "Expected an exact version: some releases of this package are malware")
    }
  }
  if (standing === null) {
    return yield* new NotFound({ detail: `There is no verdict on ${identity.purl}, which does not make it clean` })
  }
  const { signalIds, techniques, chains, iocs } = yield* malwareDetails([standing])
  return {
    id: identity.purl,
    feeds: [advisorySource(identity.ecosystem)],
    findings: ownSources(standing),
    subject,
    deterministic: {
      identity: {
        ...identity,
        scan_id: standing.scan?.scanId ?? null,
        report_ids: ascending(standing.reports),
        observed_at: observedAt(standing, dossier),
      },
      scoring: { confidence_class: confidenceClass(standing.confidence) },
      classification: { verdict: standing.verdict, verdict_source: standing.source },
      exploitation: {},
      service: {
        ps_oss_band: psOssBand(facts.psOssScore),
        ...techniques,
        signal_categories: ascending(signalIds.map(categoryOf)),
        signal_ids: signalIds,
        chains,
      },
      iocs,
    },
  } satisfies Description
})

const purlOf = ({ q, purl }: SearchTerms) => Effect.succeed(purl ?? q)

export const libraryEntity = exactEntity(["purl", "q"], purlOf, getLibrary)
export const releaseEntity = exactEntity(["purl", "q"], purlOf, getRelease)
export const malwareEntity = exactEntity(["purl", "q"], purlOf, getMalware)

import type { Exploitation } from "../intel/exploitation/exploitation.ts"
import { publicIdsOf } from "../packages/advisories/finding-text.ts"
import { conventions, type Ecosystem, shownName } from "../packages/ecosystem.ts"
import type { Examined } from "../policy/facts/gather-facts.ts"
import { standingOf } from "../policy/facts/malware-history.ts"
import { toMalwareSummary } from "../policy/facts/malware-view.ts"
import type { Recommendation } from "../policy/recommend.ts"
import { type LibraryComponent, type LibraryEvidence, maxVulnerabilities, type Unresolved } from "./evidence.ts"
import { notApplicable, referenceOf } from "./reference.ts"
import { adminDecisionId, advisedBy, advisedByAdmin, withExploitation } from "./vulnerabilities.ts"

/** A submitted purl, with what looking it up gave. */
export interface Submission {
  readonly purl: string
  readonly found: Examined | "malformed_purl" | "resolution_error"
}

/** What evidence needs beside the components themselves. */
export interface EvidenceContext {
  readonly exploitationOf: (id: string) => Exploitation
  /** The date of an ecosystem's advisories. */
  readonly dataDateOf: (ecosystem: Ecosystem) => string | null
  /** The caller holds a Global Intel licence. */
  readonly licensed: boolean
  readonly seesSuspects: boolean
  readonly recommend: (examined: Examined) => Recommendation
}

const isCondemnedByAdminAlone = ({ malware }: Examined): boolean =>
  malware?.verdict === "MALICIOUS" && malware.reports.length === 0

/** The ids of a component's entries, in their order. */
export const vulnerabilityIdsOf = (examined: Examined): ReadonlyArray<string> => [
  ...(isCondemnedByAdminAlone(examined) ? [adminDecisionId] : []),
  ...examined.facts.findings.flatMap(publicIdsOf),
]

/** The latest stable release, unless it is malware, which must never be offered as a reference. */
const latestOf = (examined: Examined): string | undefined => {
  const latest = examined.registry.listing?.latestStable
  return latest && standingOf(examined, latest)?.verdict === "MALICIOUS" ? undefined : latest
}

const toComponent = (
  purl: string,
  ecosystem: Ecosystem,
  examined: Examined,
  context: EvidenceContext,
): LibraryComponent => {
  const { facts, dossier, malware } = examined
  const condemned = isCondemnedByAdminAlone(examined)
  const advised = [
    ...(condemned ? [advisedByAdmin(facts.version)] : []),
    ...(dossier ? facts.findings.flatMap((finding) => advisedBy(dossier, finding)) : []),
  ]
  const truncated = advised.length > maxVulnerabilities
  const safeUpgrade = truncated || condemned ? "" : examined.safeUpgrade
  const scheme = conventions[ecosystem].versions
  const showsMalware = context.licensed && malware !== null && (malware.verdict !== "SUSPECT" || context.seesSuspects)
  return {
    purl,
    ecosystem,
    name: shownName(ecosystem, examined.request.name),
    version: facts.version,
    component_resolved: true,
    safe_upgrade_version: safeUpgrade,
    ...context.recommend(examined),
    ...(advised.length === 0
      ? notApplicable
      : referenceOf(scheme, { submitted: facts.version, safeUpgrade, latest: latestOf(examined) })),
    cra_safe_upgrade_reference_as_of: context.dataDateOf(ecosystem),
    cra_vulnerability_total: advised.length,
    cra_vulnerabilities_truncated: truncated,
    vulnerabilities: advised
      .slice(0, maxVulnerabilities)
      .map((entry) => withExploitation(entry, context.exploitationOf(entry.cve_id))),
    ...(showsMalware && { malware: toMalwareSummary(malware, dossier) }),
  }
}

const resolve = ({ purl, found }: Submission, context: EvidenceContext): LibraryComponent | Unresolved => {
  if (typeof found === "string") return { purl, reason: found }
  const { knownEcosystem, unchecked } = found.facts
  const isNamed = found.dossier !== undefined || found.registry.listing !== undefined || isCondemnedByAdminAlone(found)
  if (knownEcosystem === undefined || !isNamed) return { purl, reason: "library_intel_record_not_found" }
  // While the ecosystem's advisories are not loaded, an empty or short list of vulnerabilities would look complete.
  if (unchecked !== null) return { purl, reason: "resolution_error" }
  return toComponent(purl, knownEcosystem, found, context)
}

/** Each purl ends in exactly one of the two lists, in the order submitted. */
export const assembleEvidence = (
  submissions: ReadonlyArray<Submission>,
  context: EvidenceContext,
): Pick<LibraryEvidence, "components" | "unresolved"> => {
  const outcomes = submissions.map((submission) => resolve(submission, context))
  return {
    components: outcomes.filter((outcome) => "vulnerabilities" in outcome),
    unresolved: outcomes.filter((outcome) => "reason" in outcome),
  }
}

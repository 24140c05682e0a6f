import type { Exploitation } from "../intel/exploitation/exploitation.ts"
import type { PackageDossier } from "../packages/advisories/assess.ts"
import type { Finding } from "../packages/advisories/finding.ts"
import { publicIdsOf, publicSummaryOf } from "../packages/advisories/finding-text.ts"
import { severityOfScore } from "../packages/advisories/severity.ts"
import { ruleVersion, type VulnerabilityEvidence } from "./evidence.ts"

/** The fields of an evidence entry that come from the advisories. */
export type AdvisoryFields = Required<
  Pick<
    VulnerabilityEvidence,
    | "cve_id"
    | "cvss"
    | "fixed_version"
    | "affected_versions"
    | "cra_version_match_undetermined"
    | "advisory_ids"
    | "summary"
    | "severity"
    | "reports_malware"
  >
>

/** One entry for each of the finding's CVEs, with that CVE's own score where it has one. */
export const advisedBy = (dossier: PackageDossier, finding: Finding): ReadonlyArray<AdvisoryFields> => {
  const { records, affectedVersions } = dossier.sourcesOf(finding)
  return publicIdsOf(finding).map((id): AdvisoryFields => {
    const ownScore = dossier.signals.get(id)?.cvss ?? null
    return {
      cve_id: id,
      cvss: ownScore ?? finding.cvss,
      fixed_version: finding.fixedVersion,
      affected_versions: affectedVersions,
      cra_version_match_undetermined: finding.undetermined,
      advisory_ids: records.map((record) => record.id),
      summary: publicSummaryOf(finding),
      severity: ownScore === null || finding.malware ? finding.severity : severityOfScore(ownScore),
      reports_malware: finding.malware,
    }
  })
}

export const adminDecisionId = "GLACIS-MALICIOUS"

/** Stands in for the advisory that no feed has published, so that a condemned release never looks clean. */
export const advisedByAdmin = (version: string): AdvisoryFields => ({
  cve_id: adminDecisionId,
  cvss: null,
  fixed_version: null,
  affected_versions: [version],
  cra_version_match_undetermined: false,
  advisory_ids: [],
  summary: "An admin of this instance confirmed this release as malware",
  severity: "CRITICAL",
  reports_malware: true,
})

/** The fields are copied one by one, because a spread followed by more fields was the slowest step of a request. */
export const withExploitation = (advised: AdvisoryFields, exploitation: Exploitation): VulnerabilityEvidence => ({
  cve_id: advised.cve_id,
  cvss: advised.cvss,
  fixed_version: advised.fixed_version,
  affected_versions: advised.affected_versions,
  cra_version_match_undetermined: advised.cra_version_match_undetermined,
  advisory_ids: advised.advisory_ids,
  summary: advised.summary,
  severity: advised.severity,
  reports_malware: advised.reports_malware,
  epss: exploitation.evidence.epss,
  rule_version: ruleVersion,
  exploitation_tier: exploitation.tier,
  predicted_exploitation: exploitation.predicted,
  ransomware: exploitation.ransomware,
  cra_actively_exploited: exploitation.tier === "ACTIVELY_EXPLOITED",
  cra_potentially_exploited: exploitation.predicted === "POTENTIALLY_EXPLOITED",
  cra_inputs: exploitation.inputs,
  first_verified_exploited: exploitation.firstVerifiedExploited,
  exploitation_evidence_rows: exploitation.evidenceRows,
})

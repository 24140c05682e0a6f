import type { LibraryComponent, Unresolved, VulnerabilityEvidence } from "@glacis/domain/evidence/evidence"
import { getLibraryEvidence } from "@glacis/domain/evidence/get-evidence"
import { moveText } from "../firewall/advice-text.ts"
import { bullets, clauses, firstOf, lines, type Markdown, md, paragraphs, sentences } from "../table/markdown.ts"
import { sampleWarning } from "../table/page-text.ts"
import { tool } from "../table/tool.ts"

const vulnerabilityLine = (entry: VulnerabilityEvidence): Markdown =>
  md`${entry.cve_id}: ${clauses(
    entry.reports_malware ? md`**malware**` : md`CVSS ${entry.cvss}`,
    entry.cra_actively_exploited && md`**actively exploited** since ${entry.first_verified_exploited}`,
    entry.cra_potentially_exploited && md`likely to be exploited`,
    entry.exploitation_tier === null && md`exploitation unknown`,
    entry.cra_version_match_undetermined && md`may or may not apply`,
    entry.fixed_version ? md`fixed in ${entry.fixed_version}` : md`no fix`,
  )}`

const gravity = ({ reports_malware, cra_actively_exploited, cvss }: VulnerabilityEvidence): number =>
  (reports_malware ? 200 : 0) + (cra_actively_exploited ? 100 : 0) + (cvss ?? 0)

const componentText = (component: LibraryComponent): Markdown => {
  const { purl, vulnerabilities, cra_vulnerability_total } = component
  const exploited = vulnerabilities.filter(({ cra_actively_exploited }) => cra_actively_exploited).length
  const gravestFirst = vulnerabilities.toSorted((a, b) => gravity(b) - gravity(a))
  return lines(
    sentences(
      md`${purl}: known vulnerabilities ${cra_vulnerability_total}, actively exploited ${exploited}.`,
      component.cra_vulnerabilities_truncated && md`**The list is partial.**`,
      moveText(component),
    ),
    bullets(firstOf(gravestFirst, 5, vulnerabilityLine)),
  )
}

const reasons: Readonly<Record<Unresolved["reason"], Markdown>> = {
  malformed_purl: md`it is no package URL`,
  library_intel_record_not_found: md`no data names this package`,
  resolution_error: md`the lookup failed`,
}

export const evidenceTools = [
  tool("get_cra_evidence", getLibraryEvidence, {
    description:
      "Give evidence for reporting under the EU Cyber Resilience Act: each component's known vulnerabilities, " +
      "whether they are actively exploited, and the version to move to. Needs the pro tier.",
    hints: {
      purls: "Package URLs with versions, such as pkg:npm/lodash@4.17.20",
      registries: "For each private package, its own registry, so that no other hears its name",
    },
    flag: "enable_extended_fields",
    text: (evidence) =>
      paragraphs(
        sampleWarning(evidence),
        bullets([
          ...evidence.unresolved.map(
            ({ purl, reason }) => md`${purl}: **unresolved**, so not known to be safe: ${reasons[reason]}.`,
          ),
          ...evidence.components.map(componentText),
        ]),
        md`Advisories as of ${evidence.as_of.library_intel?.slice(0, 10)}, CISA KEV as of ${evidence.as_of.kev?.slice(0, 10)}.`,
      ),
  }),
]

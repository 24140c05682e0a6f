import { Effect } from "effect"
import { ExploitIndex } from "../../../intel/exploitation/exploit.ts"
import { findExploitation } from "../../../intel/exploitation/exploitation.ts"
import { hasAny } from "../../../intel/exploitation/loaded.ts"
import type { BundleTier } from "../../../kernel/access/bundle.ts"
import { compareText } from "../../../kernel/text.ts"
import type { PackageAdvisory } from "../../../packages/advisories/advisory.ts"
import type { Finding } from "../../../packages/advisories/finding.ts"
import { publicIdsOf, publicSummaryOf } from "../../../packages/advisories/finding-text.ts"
import { compileMatcher } from "../../../packages/advisories/ranges.ts"
import { severityRank } from "../../../packages/advisories/severity.ts"
import { conventions, type Ecosystem } from "../../../packages/ecosystem.ts"
import { advisorySource } from "../../../sync/coverage.ts"
import type { Blocks } from "../expanded.ts"
import { ascending } from "../malware-details.ts"
import type { PackageSubject } from "../subject.ts"
import { cveIdsOf } from "../subject-sources.ts"
import type { Composed } from "./block.ts"

const caps: Readonly<Record<BundleTier, number>> = { pro: 100, enterprise: 500 }

const gravestFirst = (a: Finding, b: Finding): number =>
  severityRank(b.severity) - severityRank(a.severity) || (b.epss ?? -1) - (a.epss ?? -1) || compareText(a.id, b.id)

/** A library has no current version, so the fix given is that of its newest release line. */
const latestFix = (ecosystem: Ecosystem, records: ReadonlyArray<PackageAdvisory>): string | null => {
  const scheme = conventions[ecosystem].versions
  const fixes = records.flatMap((record) => compileMatcher(scheme, record).fixes)
  return fixes.sort((a, b) => scheme.compare(b.parsed, a.parsed))[0]?.text ?? null
}

export const vulnerabilitiesBlock = Effect.fnUntraced(function* (subject: PackageSubject, tier: BundleTier) {
  const { identity, examined, coverage, isLibrary } = subject
  const { findings } = examined.facts
  const chosen = findings.toSorted(gravestFirst).slice(0, caps[tier])
  const exploitation = yield* findExploitation(cveIdsOf(chosen))
  const evidenceById = new Map(exploitation.map(({ evidence }) => [evidence.cveId, evidence]))
  const [hasKev, hasExploits] = [hasAny(coverage, ["kev"]), hasAny(coverage, ExploitIndex.literals)]

  const items = chosen.map((finding) => {
    const { records = [], affectedVersions = [] } = examined.dossier?.sourcesOf(finding) ?? {}
    const evidence = cveIdsOf([finding]).flatMap((id) => evidenceById.get(id) ?? [])
    return {
      cve_id: publicIdsOf(finding)[0],
      severity: finding.severity,
      summary: publicSummaryOf(finding),
      fixed_version: isLibrary ? latestFix(identity.ecosystem, records) : finding.fixedVersion,
      exploitation: {
        kev_listed: hasKev ? evidence.some(({ kev }) => kev !== null) : null,
        epss: finding.epss,
        poc_count: hasExploits
          ? new Set(evidence.flatMap(({ exploits }) => exploits.map(({ url }) => url))).size
          : null,
      },
      osv_id: finding.id,
      affected_versions: ascending(affectedVersions),
      ...(!isLibrary && { version_match_undetermined: finding.undetermined }),
    }
  })
  const truncated = items.length < findings.length
  return {
    block: {
      items: items.sort((a, b) => compareText(a.cve_id, b.cve_id)),
      total: findings.length,
      returned: items.length,
      truncated,
    },
    feeds: [advisorySource(identity.ecosystem), "nvd", "kev", "epss", ...ExploitIndex.literals],
    notes: [
      truncated && `Only the ${items.length} gravest of ${findings.length} are listed, by severity and then EPSS.`,
      !isLibrary &&
        chosen.some(({ undetermined }) => undetermined) &&
        "Advisories that cannot be compared with this version are listed too.",
    ],
  } satisfies Composed<Blocks["vulnerabilities"]>
})

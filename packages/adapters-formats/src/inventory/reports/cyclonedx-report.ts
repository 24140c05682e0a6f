import { randomUUID } from "node:crypto"
import type { ScanReport, ScanResult } from "@glacis/domain/inventory/scan"
import { purlOfPackage } from "@glacis/domain/packages/purl"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { advisoryUrl } from "./json-report.ts"

const purlOf = ({ ecosystem, package: name, version }: ScanResult): string =>
  purlOfPackage({ ecosystem, name, version })

const properties = (values: Readonly<Record<string, string | undefined>>) =>
  Object.entries(values).flatMap(([name, value]) => (value ? [{ name: `glacis:${name}`, value }] : []))

const uncheckedReason = ({ unchecked, gaps }: ScanResult): string | undefined =>
  unchecked ?? gaps?.find((gap) => kindOfGap(gap) === "unchecked")?.reason

const toComponent = (result: ScanResult) => ({
  type: "library",
  "bom-ref": purlOf(result),
  name: result.package,
  version: result.version,
  purl: purlOf(result),
  properties: properties({
    action: result.action,
    reason: result.action === "allow" ? undefined : result.decided_by?.reason,
    safe_upgrade_version: result.safe_upgrade_version,
    recommended_version: result.recommended_version,
    unchecked: uncheckedReason(result),
  }),
})

const osv = (id: string) => ({ name: "OSV", url: advisoryUrl(id) })

const isClearedByAdvice = (result: ScanResult, { id }: FindingView): boolean =>
  Boolean(result.recommended_version) && !result.recommended_version_leaves?.includes(id)

const toVulnerability = (result: ScanResult, finding: FindingView) => ({
  id: finding.id,
  source: osv(finding.id),
  references: finding.aliases.map((id) => ({ id, source: osv(id) })),
  ratings: [
    { severity: finding.severity?.toLowerCase() ?? "unknown", ...(finding.cvss !== null && { score: finding.cvss }) },
  ],
  description: finding.summary,
  ...(isClearedByAdvice(result, finding) && {
    recommendation: `Upgrade ${result.package} to ${result.recommended_version}`,
  }),
  affects: [
    {
      ref: purlOf(result),
      versions: [{ version: result.version, status: finding.undetermined ? "unknown" : "affected" }],
    },
  ],
})

/** A scan as a CycloneDX document. `timestamp` is an ISO 8601 instant. */
export const toCycloneDx = (report: ScanReport, toolVersion: string, timestamp: string): object => {
  const results = [...new Map(report.results.map((result) => [purlOf(result), result])).values()]
  const judged = new Set(results.map((result) => `${result.package} ${uncheckedReason(result)}`))
  const unread = report.unchecked.filter(({ name, reason }) => !judged.has(`${name} ${reason}`))
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    serialNumber: `urn:uuid:${randomUUID()}`,
    version: 1,
    metadata: {
      timestamp,
      tools: { components: [{ type: "application", name: "Glacis", version: toolVersion }] },
      properties: [
        ...properties({
          data: report.summary.sample_data ? "sample data" : undefined,
          stale_ecosystems: report.summary.stale_ecosystems.join(", "),
        }),
        ...report.gaps.flatMap(({ code, file, reason }) =>
          properties({ gap: [code, file, reason].filter(Boolean).join(": ") }),
        ),
        ...report.broken.flatMap(({ reason }) => properties({ broken_file: reason })),
      ],
    },
    components: [
      ...results.map(toComponent),
      ...unread.map(({ name, file, reason }) => ({
        type: "library",
        name,
        properties: properties({ unchecked: reason, file }),
      })),
    ],
    vulnerabilities: results.flatMap(
      (result) => result.findings?.map((finding) => toVulnerability(result, finding)) ?? [],
    ),
  }
}

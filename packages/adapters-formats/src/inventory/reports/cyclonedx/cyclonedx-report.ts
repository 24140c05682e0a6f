import { randomUUID } from "node:crypto"
import { baselineText } from "@glacis/domain/inventory/baseline"
import { labelOf } from "@glacis/domain/inventory/graph/graph"
import type { Unchecked } from "@glacis/domain/inventory/inventory"
import { liesOutsideFiles } from "@glacis/domain/inventory/report-gaps"
import type { ScanReport, ScanResult } from "@glacis/domain/inventory/scan"
import { formatPurl, parsePurl, purlOfPackage } from "@glacis/domain/packages/purl"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { Result } from "effect"
import { advisoryUrl } from "../json-report.ts"
import { baselineStateOf } from "../problems.ts"
import type { DocumentContext } from "../report-context.ts"
import { toHashes, toLicenses } from "./attributes.ts"
import { type Part, productGraph } from "./product-graph.ts"

const properties = (values: Readonly<Record<string, string | false | undefined>>) =>
  Object.entries(values).flatMap(([name, value]) => (value ? [{ name: `glacis:${name}`, value }] : []))

const uncheckedReason = ({ unchecked, gaps }: ScanResult): string | undefined =>
  unchecked ?? gaps?.find((gap) => kindOfGap(gap) === "unchecked")?.reason

const verdictProperties = (result: ScanResult) =>
  properties({
    action: result.action,
    reason: result.action !== "allow" && result.decided_by?.reason,
    safe_upgrade_version: result.safe_upgrade_version,
    recommended_version: result.recommended_version,
    unchecked: uncheckedReason(result),
    baseline: baselineStateOf(result, undefined),
  })

/** A purl says "this registry's release", so the project's own code and what comes from elsewhere get none. */
const purlOf = ({
  component: { kind, ecosystem, name, version = "", qualifiers },
  result,
}: Part): string | undefined => {
  if (ecosystem === undefined || (kind !== "package" && result === undefined)) return undefined
  const purl = purlOfPackage({ ecosystem, name, version })
  if (qualifiers === undefined) return purl
  return Result.match(parsePurl(purl), {
    onSuccess: (parts) => formatPurl({ ...parts, qualifiers }),
    onFailure: () => purl,
  })
}

const maxVersionLength = 1024

const describe = (part: Part, unchecked: Unchecked | undefined) => {
  const { component, result, dev, direct } = part
  const { kind, name, version, digests = [], licenses = [] } = component
  const purl = purlOf(part)
  const isOwn = kind === "project" || (purl === undefined && unchecked?.gap === undefined)
  const hashes = toHashes(digests)
  const terms = toLicenses(licenses.length > 0 ? licenses : [result?.trust_context.license ?? ""])
  return {
    type: isOwn ? "application" : "library",
    name,
    ...(version && (kind === "project" || !isOwn) && { version: version.slice(0, maxVersionLength) }),
    ...(kind !== "project" && dev !== null && { scope: dev ? "excluded" : "required" }),
    ...(hashes.length > 0 && { hashes }),
    ...(terms.length > 0 && { licenses: terms }),
    ...(purl && { purl }),
    properties: [
      ...(result ? verdictProperties(result) : properties({ unchecked: unchecked?.reason })),
      ...properties({
        project: kind === "project" && "true",
        direct: kind !== "project" && direct === false && "false",
      }),
    ],
  }
}

const osv = (id: string) => ({ name: "OSV", url: advisoryUrl(id) })

const isClearedByAdvice = (result: ScanResult, { id }: FindingView): boolean =>
  Boolean(result.recommended_version) && !result.recommended_version_leaves?.includes(id)

const toVulnerability = (result: ScanResult, finding: FindingView, refs: ReadonlyArray<string>) => {
  const status = finding.undetermined ? "unknown" : "affected"
  const baseline = baselineStateOf(result, finding)
  return {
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
    affects: refs.map((ref) => ({ ref, ...(result.version && { versions: [{ version: result.version, status }] }) })),
    ...(baseline && { properties: properties({ baseline }) }),
  }
}

const entryRef = (name: string): string => `entry:${name.replaceAll("|", " ")}`

/** Gives each name once as it is, and after that with a number. */
const refMaker = () => {
  const counts = new Map<string, number>()
  return (name: string): string => {
    const count = (counts.get(name) ?? 0) + 1
    counts.set(name, count)
    return count === 1 ? name : `${name}|${count}`
  }
}

const scanProperties = ({ summary, gaps, broken }: ScanReport) => [
  ...properties({
    data: summary.sample_data && "sample data",
    stale_ecosystems: summary.stale_ecosystems.join(", "),
    baseline: baselineText(summary),
  }),
  ...gaps.flatMap(({ code, file, reason }) => properties({ gap: [code, file, reason].filter(Boolean).join(": ") })),
  ...broken.flatMap(({ reason }) => properties({ broken_file: reason })),
]

/** A scan as a product's CycloneDX 1.6 SBOM, with its findings. */
export const toCycloneDx = (
  report: ScanReport,
  toolVersion: string,
  timestamp: string,
  { product = "product", pathOf = String }: Partial<Pick<DocumentContext, "product" | "pathOf">> = {},
): object => {
  const { root, rootNeeds, parts } = productGraph(report)
  const newRef = refMaker()
  const rootRef = newRef("product")
  const refs = new Map(parts.map((part) => [part, newRef(purlOf(part) ?? entryRef(labelOf(part.component)))]))
  const refOf = (part: Part): string => refs.get(part) ?? rootRef
  const refsOf = new Map<ScanResult | undefined, ReadonlyArray<string>>()
  for (const part of parts) refsOf.set(part.result, [...(refsOf.get(part.result) ?? []), refOf(part)])

  const inFiles = report.unchecked.filter(({ gap }) => gap !== undefined && !liesOutsideFiles({ code: gap }))
  const unchecked = new Map(inFiles.map((entry) => [`${entry.file}\0${entry.name}`, entry]))
  const uncheckedOf = ({ file, component }: Part) => unchecked.get(`${file}\0${component.name}`)
  // Whoever scans this document must meet the gaps again, so each is a component that has no purl.
  const told = new Set(parts.filter((part) => purlOf(part) === undefined).map(uncheckedOf))
  const unread = [
    ...[...unchecked.values()].filter((entry) => !told.has(entry)),
    ...report.broken.map((entry) => ({ ...entry, name: entry.file })),
  ]
  const isIncomplete = report.broken.length > 0 || report.gaps.some(({ code }) => code === "unread_dependencies")
  const order = new Map(report.results.map((result, index) => [result, index]))
  const rankOf = ({ result }: Part): number => (result && order.get(result)) ?? order.size
  const rootFields = root ? describe(root, undefined) : { type: "application", name: "" }
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    serialNumber: `urn:uuid:${randomUUID()}`,
    version: 1,
    metadata: {
      timestamp,
      tools: { components: [{ type: "application", name: "Glacis", version: toolVersion }] },
      component: { "bom-ref": rootRef, ...rootFields, name: rootFields.name || product },
      properties: scanProperties(report),
    },
    components: [
      ...parts
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map((part) => ({
          "bom-ref": refOf(part),
          ...describe(part, uncheckedOf(part)),
          name: part.component.name || pathOf(part.component.manifest ?? part.file),
        })),
      ...unread.map(({ name, file, reason }) => ({
        type: "library",
        "bom-ref": newRef(entryRef(name)),
        name,
        properties: properties({ unchecked: reason, file: pathOf(file) }),
      })),
    ],
    dependencies: [
      { ref: rootRef, dependsOn: rootNeeds.map(refOf) },
      ...parts.flatMap((part) => (part.needs ? [{ ref: refOf(part), dependsOn: part.needs.map(refOf) }] : [])),
    ],
    ...(isIncomplete && { compositions: [{ aggregate: "incomplete", assemblies: [rootRef] }] }),
    vulnerabilities: report.results.flatMap(
      (result) => result.findings?.map((finding) => toVulnerability(result, finding, refsOf.get(result) ?? [])) ?? [],
    ),
  }
}

import { createHash } from "node:crypto"
import { baselineText } from "@glacis/domain/inventory/baseline"
import type { ScanReport, ScanResult } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { advisoryUrl } from "./json-report.ts"
import { type Problem, problemsOf } from "./problems.ts"
import type { DocumentContext } from "./report-context.ts"

const schemaVersion = "15.0.6"
const maxNameLength = 255
const maxSolutionLength = 7000
/** GitLab keeps no more of a vulnerability's identifiers. */
const maxIdentifiers = 20

const severities = { CRITICAL: "Critical", HIGH: "High", MEDIUM: "Medium", LOW: "Low", NONE: "Info" } as const

/** GitLab renders descriptions as Markdown, and links the `@name` and `#1` in them. */
const asText = (text: string): string => text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&")

const toUuid = (parts: ReadonlyArray<string>): string =>
  createHash("sha256")
    .update(parts.join("\0"))
    .digest("hex")
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5")

const toIdentifier = (id: string) => ({
  type: id.split("-", 1).join("").toLowerCase() || "osv",
  name: id,
  value: id,
  url: advisoryUrl(id),
})

const policyIdentifier = { type: "glacis", name: "Glacis policy", value: "policy" }

const toDependency = ({ package: name, version }: ScanResult) => ({ package: { name }, version })

const severityOf = ({ finding }: Problem): string =>
  finding?.malware ? "Critical" : finding?.severity ? severities[finding.severity] : "Unknown"

const toVulnerability = (problem: Problem, file: string) => {
  const { result, finding, title, message, verdict, advice, baselineState } = problem
  const text = (name: string, value: string) => ({ type: "text", name, value })
  return {
    id: toUuid([finding?.id ?? "policy", file, result.ecosystem, result.package, result.version]),
    name: [...title].slice(0, maxNameLength).join(""),
    description: asText(message),
    severity: severityOf(problem),
    ...(advice && { solution: asText(advice).slice(0, maxSolutionLength) }),
    // GitLab follows a vulnerability from scan to scan by the first of these.
    identifiers: finding
      ? [...new Set([finding.id, ...finding.aliases])].filter(Boolean).slice(0, maxIdentifiers).map(toIdentifier)
      : [policyIdentifier],
    links: finding ? [{ url: advisoryUrl(finding.id) }] : [],
    details: { verdict: text("Verdict", verdict), ...(baselineState && { baseline: text("Baseline", baselineState) }) },
    location: { file, dependency: toDependency(result) },
  }
}

const messagesOf = ({ gaps, broken, summary }: ScanReport) => [
  ...[baselineText(summary)].flatMap((value) => (value ? [{ level: "info", value }] : [])),
  ...broken.map(({ reason }) => ({ level: "fatal", value: reason })),
  ...gaps.map((gap) => ({
    level: kindOfGap(gap) === "listed" ? "info" : "warn",
    value:
      `Not checked in full (${gap.file ?? plural(gap.count, "package")}): ${gap.reason}. ${gap.remedy ?? ""}`.trim(),
  })),
]

/** GitLab shows no message in a merge request, so a gap is also a finding: an empty list would read as clean. */
const gapFindings = ({ gaps, broken }: ScanReport, { files, pathOf = String }: DocumentContext) =>
  [
    ...gaps.filter((gap) => kindOfGap(gap) !== "listed"),
    ...broken.map((file) => ({ ...file, code: "broken_file", names: [] })),
  ].map(({ code, reason, names, file }) => {
    const path = pathOf(file ?? files[0] ?? ".") || "."
    const affected = names.filter((name) => name !== file)
    const id = toUuid([code, path, reason])
    return {
      id,
      name: "Dependencies were not checked in full",
      description: asText(`${path}: ${reason}${affected.length > 0 ? ` (${affected.join(", ")})` : ""}`),
      severity: "Unknown",
      identifiers: [{ type: "glacis", name: `Glacis gap: ${code}`, value: id }],
      location: { file: path, dependency: { package: { name: path }, version: "unknown" } },
    }
  })

/** A scan as GitLab's dependency-scanning report. */
export const toGitLabReport = (report: ScanReport, context: DocumentContext): object => {
  const { toolVersion, startedAt, endedAt, pathOf = String } = context
  const tool = { id: "glacis", name: "Glacis", version: toolVersion, vendor: { name: "Glacis" } }
  return {
    version: schemaVersion,
    scan: {
      type: "dependency_scanning",
      analyzer: tool,
      scanner: tool,
      start_time: startedAt.slice(0, 19),
      end_time: endedAt.slice(0, 19),
      status: report.broken.length > 0 ? "failure" : "success",
      messages: messagesOf(report),
    },
    vulnerabilities: [
      ...problemsOf(report).map((problem) => toVulnerability(problem, pathOf(problem.location.file))),
      ...gapFindings(report, context),
    ],
    // The schema asks for this list, but GitLab takes a project's dependencies from its CycloneDX report.
    dependency_files: [],
  }
}

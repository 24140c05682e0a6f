import { titleBeside } from "@glacis/domain/inventory/to-do/entry"
import { severityBands } from "@glacis/domain/packages/advisories/severity"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { advisoryUrl } from "./json-report.ts"
import { cveOf, type Problem, policyTitle } from "./problems.ts"

/** GitHub's limit for a rule's descriptions. */
const maxDescriptionLength = 1024

const description = (text: string) => ({ text: text.slice(0, maxDescriptionLength).replace(/\p{Surrogate}$/u, "") })

const toRule = (id: string, title: string, full: string, help: string) => ({
  id,
  shortDescription: description(title),
  fullDescription: description(full),
  help: { text: help },
})

export const policyRule = toRule(
  "glacis/policy",
  policyTitle,
  "The organisation's package firewall has a verdict on this release that comes from no advisory, such as one on its age or its licence.",
  "The alert names the rule or entry. Move to another version, or ask for an exception with `glacis exception request`.",
)

export const uncheckedRule = toRule(
  "glacis/unchecked",
  "The package could not be checked",
  "Glacis lacked something that a verdict needs, so this dependency or file may have findings that are not reported.",
  "The alert names the cause. `glacis scan` prints the remedy for each one.",
)

/** GitHub ranks an alert by this score, and malware mostly has none. */
const scoreOf = ({ malware, cvss, severity }: FindingView): number | null =>
  malware ? severityBands.CRITICAL[1] : (cvss ?? (severity && severityBands[severity][0]))

const findingRule = (finding: FindingView) => {
  const { id, aliases, summary, cvss, severity, malware, actively_exploited } = finding
  const cve = cveOf(finding)
  const title = [cve, titleBeside(cve ?? "", summary) || id].filter(Boolean).join(": ")
  const facts = [
    summary,
    `Advisory ${[id, ...aliases].join(", ")}`,
    malware
      ? "The release is malware"
      : `Severity: ${severity?.toLowerCase() ?? "not rated"}${cvss === null ? "" : ` (CVSS ${cvss})`}`,
    actively_exploited && "It is being exploited",
  ]
  const full = `${facts.filter(Boolean).join(". ")}.`
  const remedy = malware
    ? "Remove the release, and treat each machine that installed it as compromised."
    : "The alert names the version to move to, if there is one. `glacis why NAME` shows what brings the package in."
  const score = scoreOf(finding)
  return {
    ...toRule(id, title, full, `${full}\n\n${remedy}\n\n${advisoryUrl(id)}`),
    helpUri: advisoryUrl(id),
    properties: { tags: ["security"], aliases, ...(score && { "security-severity": String(score) }) },
  }
}

export const rulesOf = (problems: ReadonlyArray<Problem>): ReadonlyArray<object> => {
  const findings = new Map(problems.flatMap(({ finding }) => (finding ? [[finding.id, finding] as const] : [])))
  return [...[...findings.values()].map(findingRule), policyRule, uncheckedRule]
}

import type { Finding } from "../packages/advisories/finding.ts"
import type { AllowlistEntry } from "./cascade.ts"
import type { PackageFacts } from "./facts/facts.ts"
import type { ConditionsMatch } from "./rules/conditions.ts"
import type { Rule } from "./rules/rule.ts"

export const entryReason = ({ verdict, scope, version, overridable }: AllowlistEntry): string =>
  `The ${scope} allowlist ${verdict}s ${version === null ? "every version" : `version ${version}`}` +
  (overridable ? "" : ", as a floor")

const describeFinding = ({ id, malware, exploited, cvss, severity, undetermined }: Finding): string => {
  if (malware) return undetermined ? `${id} reports malware in versions that may include this` : `${id} reports malware`
  const notes = [
    cvss === null ? severity?.toLowerCase() : `CVSS ${cvss}`,
    exploited && "actively exploited",
    undetermined && "version match undetermined",
  ].filter(Boolean)
  return notes.length === 0 ? id : `${id} (${notes.join(", ")})`
}

const cause = (
  { conditions }: Rule,
  { finding, unknown }: ConditionsMatch,
  facts: PackageFacts,
): string | null | undefined => {
  if (finding !== undefined && unknown.includes("min_cvss")) return `${finding.id} has no score that rules it out`
  if (unknown.includes("max_age_hours"))
    return `its age is unknown${facts.registryGap === undefined ? "" : `, since ${facts.registryGap}`}`
  if (unknown.length > 0) return `${unknown.join(" and ")} could not be checked`
  const cited = finding ?? (conditions.malware_verdicts && facts.findings.find(({ malware }) => malware))
  if (cited?.malware && facts.mayHaveNamesake) return `${describeFinding(cited)}, which may be a public namesake`
  if (cited !== undefined) return describeFinding(cited)
  if (conditions.max_age_hours !== undefined) return `published ${facts.ageHours?.toFixed(1)} hours ago`
  if (conditions.typosquat && facts.imitates) return `the name resembles ${facts.imitates}`
  if (conditions.license_categories !== undefined) return `the licence category is ${facts.licenseCategory}`
  return conditions.unchecked ? (facts.unchecked ?? facts.gaps?.[0]?.reason) : undefined
}

export const ruleReason = (rule: Rule, fit: ConditionsMatch, facts: PackageFacts): string => {
  const because = cause(rule, fit, facts)
  return because ? `${rule.name}: ${because}` : rule.name
}

export const namesakeReason = (reportId: string): string =>
  `${reportId} reports malware in a public package that has this private name`

import { Record as Records, Schema } from "effect"
import { RootCause, rootCauseOf } from "../cve/root-cause.ts"
import type { Weakness } from "./catalogues.ts"
import type { CweIndex } from "./cwe-index.ts"

/** The worst first, each with the catalogue's words for it. */
const impacts = {
  CODE_EXECUTION: /^Execute Unauthorized Code/,
  PRIVILEGE_ESCALATION: /^Gain Privileges/,
  DATA_TAMPERING: /^Modify /,
  INFORMATION_DISCLOSURE: /^Read /,
  SECURITY_BYPASS: /^(Bypass Protection|Hide Activities|Alter Execution Logic)/,
  DENIAL_OF_SERVICE: /^DoS/,
  DEGRADATION: /^(Reduce |Quality Degradation|Unexpected State|Increase Analytical)/,
}

/**
 * Overrides for classes where the catalogue omits the usual impact. For example, it lists no code execution for
 * CWE-502.
 */
const usualImpacts: Readonly<Record<string, keyof typeof impacts>> = {
  DESERIALIZATION: "CODE_EXECUTION",
  INFORMATION_DISCLOSURE: "INFORMATION_DISCLOSURE",
  RESOURCE_EXHAUSTION: "DENIAL_OF_SERVICE",
  "CWE-476": "DENIAL_OF_SERVICE",
}

const Via = Schema.NullOr(Schema.Literals(["direct", "ancestor"]))

/** What Glacis itself says of a weakness. */
export const Taxonomy = Schema.Struct({
  threat_class: RootCause.fields.class,
  impact: Schema.Literals([...Records.keys(impacts), "UNKNOWN"]),
  class_via: Via,
  impact_via: Via,
  risk: Schema.Literals(["CRITICAL", "HIGH", "MEDIUM", "LOW"]),
  software_category: Schema.NullOr(Schema.String),
  aggregated_category: Schema.NullOr(Schema.String),
  root_cause: RootCause.fields.class,
})
export type Taxonomy = typeof Taxonomy.Type

const softwareDevelopmentView = "699"

const classOf = (cwe: string): Taxonomy["threat_class"] => rootCauseOf([`CWE-${cwe}`]).class

const impactOf = (weakness: Weakness): Taxonomy["impact"] =>
  usualImpacts[`CWE-${weakness.id}`] ??
  usualImpacts[classOf(weakness.id)] ??
  Records.keys(impacts).find((name) => weakness.impacts.some((words) => impacts[name].test(words))) ??
  "UNKNOWN"

/** Takes a weakness's own answer, and its nearest ancestor's if it has none. */
const inherit = <Answer extends string>(answers: ReadonlyArray<Answer>) => {
  const answer = answers.find((candidate) => candidate !== "UNKNOWN")
  if (answer === undefined) return ["UNKNOWN", null] as const
  return [answer, answer === answers[0] ? "direct" : "ancestor"] as const
}

/** From the catalogue alone, so that it tells nothing about counts. An unknown impact is never low. */
const riskOf = (impact: Taxonomy["impact"], likelihood: string | null | undefined): Taxonomy["risk"] => {
  const [grave, likely] = [impact === "CODE_EXECUTION" || impact === "PRIVILEGE_ESCALATION", likelihood === "High"]
  if (grave && likely) return "CRITICAL"
  if (grave || likely) return "HIGH"
  return impact === "DEGRADATION" ? "LOW" : "MEDIUM"
}

export const taxonomyOf = (index: CweIndex, cwe: string): Taxonomy => {
  const lineage = index.lineage(cwe)
  const [threat_class, class_via] = inherit([cwe, ...lineage.map(({ id }) => id)].map(classOf))
  const [impact, impact_via] = inherit(lineage.map(impactOf))
  return {
    threat_class,
    impact,
    class_via,
    impact_via,
    risk: riskOf(impact, lineage[0]?.likelihood),
    software_category: index.categoryIn(softwareDevelopmentView, cwe)?.name ?? null,
    aggregated_category: lineage.at(-1)?.name ?? null,
    root_cause: classOf(cwe),
  }
}

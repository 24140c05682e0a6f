import type { Conditions } from "@glacis/domain/policy/rules/rule"
import { ecosystems } from "../ecosystems.ts"

export type ConditionName = keyof Conditions

interface Described {
  /** Reads as a phrase together with the value. */
  readonly label: string
  readonly hint?: string
}

interface ListKind extends Described {
  readonly kind: "list"
  readonly options?: ReadonlyArray<string>
}

interface NumberKind extends Described {
  readonly kind: "number"
  readonly max: number
  readonly usual: number
}

interface SwitchKind extends Described {
  readonly kind: "switch"
  readonly opposite: string
}

type KindOf<Value> = Value extends number ? NumberKind : Value extends boolean ? SwitchKind : ListKind

export type ConditionKind = ListKind | NumberKind | SwitchKind

const placeHint = "Also holds where that is not known, as at an install, and always for malware."

/** The mapped type makes it a compile error when the server gains a condition that is missing here. */
export const conditionKinds: { readonly [Name in ConditionName]-?: KindOf<NonNullable<Conditions[Name]>> } = {
  ecosystems: { kind: "list", label: "Ecosystem is", options: ecosystems },
  name_patterns: { kind: "list", label: "Name matches", hint: "* is any text, and ? one character." },
  except_name_patterns: { kind: "list", label: "Name does not match", hint: "* is any text, and ? one character." },
  min_cvss: { kind: "number", label: "CVSS at least", max: 10, usual: 7 },
  min_epss: { kind: "number", label: "EPSS at least", max: 1, usual: 0.5, hint: "A probability, from 0 to 1." },
  actively_exploited: { kind: "switch", label: "Actively exploited", opposite: "Not actively exploited" },
  fix_available: { kind: "switch", label: "A fix exists", opposite: "No fix exists" },
  malware_verdicts: { kind: "list", label: "Malware verdict is", options: ["MALICIOUS", "SUSPECT", "CLEAN"] },
  min_confidence: {
    kind: "number",
    label: "Malware confidence at least",
    max: 100,
    usual: 0.8,
    hint: "From 0 to 1, or a percentage.",
  },
  threat_types: { kind: "list", label: "Threat type is", hint: "Such as malware or exfiltration." },
  signals: { kind: "list", label: "A scan found the signal", hint: "network also covers network.client." },
  mitre_techniques: { kind: "list", label: "A scan found the technique", hint: "T1059 also covers T1059.004." },
  compromised_within_days: { kind: "number", label: "Days since a compromise, at most", max: 36_500, usual: 30 },
  max_age_hours: { kind: "number", label: "Age in hours under", max: 876_000, usual: 48 },
  max_ps_oss_score: { kind: "number", label: "Trust score at most", max: 100, usual: 40 },
  license_categories: {
    kind: "list",
    label: "Licence is",
    options: ["permissive", "weak_copyleft", "copyleft", "proprietary", "unknown"],
  },
  has_install_script: { kind: "switch", label: "Runs a script on install", opposite: "Runs no script on install" },
  typosquat: { kind: "switch", label: "Name imitates a popular one", opposite: "Name imitates no popular one" },
  unchecked: { kind: "switch", label: "No data covers it", opposite: "Data covers it" },
  dev: { kind: "switch", label: "Needed for development alone", opposite: "Needed in production", hint: placeHint },
  direct: { kind: "switch", label: "A direct dependency", opposite: "An indirect dependency", hint: placeHint },
}

export const isCondition = (name: string): name is ConditionName => Object.hasOwn(conditionKinds, name)

const phraseOf = (name: ConditionName, value: Conditions[ConditionName]): string => {
  const described = conditionKinds[name]
  if (described.kind === "switch") return value ? described.label : described.opposite
  return `${described.label} ${[value].flat().join(", ")}`
}

export const describeConditions = (conditions: Conditions, unknown: ReadonlyArray<string> = []): string =>
  Object.keys(conditions)
    .filter(isCondition)
    .map((name) => phraseOf(name, conditions[name]) + (unknown.includes(name) ? " (not known)" : ""))
    .join(" · ") || "Every package"

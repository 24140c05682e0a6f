import { Schema } from "effect"

export const Severity = Schema.Literals(["NONE", "LOW", "MEDIUM", "HIGH", "CRITICAL"])
export type Severity = typeof Severity.Type

/** The CVSS scores that each label stands for, both ends included. */
export const severityBands: Readonly<Record<Severity, readonly [lowest: number, highest: number]>> = {
  NONE: [0, 0],
  LOW: [0.1, 3.9],
  MEDIUM: [4, 6.9],
  HIGH: [7, 8.9],
  CRITICAL: [9, 10],
}

export const severityOfScore = (score: number | null): Severity | null =>
  score === null ? null : (Severity.literals.findLast((label) => score >= severityBands[label][0]) ?? null)

/** Feeds write labels in any case, and GitHub says "moderate". */
export const severityOfLabel = (label: string | undefined): Severity | null => {
  const spelt = label?.toUpperCase().replace("MODERATE", "MEDIUM")
  return Severity.literals.find((severity) => severity === spelt) ?? null
}

export const severityRank = (severity: Severity | null): number =>
  severity === null ? -1 : Severity.literals.indexOf(severity)

export const worstSeverity = (severities: ReadonlyArray<Severity | null>): Severity | null =>
  severities.reduce((worst, next) => (severityRank(next) > severityRank(worst) ? next : worst), null)

import { Schema } from "effect"
import type { Severity } from "../../packages/advisories/severity.ts"

/** A confidence in words, for replies that do not give the number. */
export const ConfidenceClass = Schema.Literals(["VERY_HIGH", "HIGH", "MODERATE", "LOW", "VERY_LOW", "UNKNOWN"])
export type ConfidenceClass = typeof ConfidenceClass.Type

/** The lowest fraction of each class, highest first. */
export const confidenceCutpoints = [
  ["VERY_HIGH", 0.9],
  ["HIGH", 0.75],
  ["MODERATE", 0.5],
  ["LOW", 0.25],
  ["VERY_LOW", 0],
] as const

/** A value above 1 is a percentage. */
export const confidenceClass = (value: number | null | undefined): ConfidenceClass => {
  if (value === null || value === undefined || Number.isNaN(value)) return "UNKNOWN"
  const fraction = value > 1 ? value / 100 : value
  return confidenceCutpoints.find(([, lowest]) => fraction >= lowest)?.[0] ?? "VERY_LOW"
}

export const SeverityClass = Schema.Literals(["CRITICAL", "HIGH", "MODERATE", "LOW", "NONE", "UNKNOWN"])
export type SeverityClass = typeof SeverityClass.Type

export const severityClass = (severity: Severity | null): SeverityClass =>
  severity === "MEDIUM" ? "MODERATE" : (severity ?? "UNKNOWN")

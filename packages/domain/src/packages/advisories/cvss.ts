import calculator from "ae-cvss-calculator"

/** The base score of a CVSS 2, 3 or 4 vector, or null when the vector is incomplete or malformed. */
export const baseScore = (vector: string): number | null => {
  try {
    const parsed = calculator.fromVector(vector.trim())
    if (parsed === undefined || !parsed.isBaseFullyDefined()) return null
    const scores = parsed.calculateScores()
    // For version 4 the calculator's `base` already includes threat metrics.
    const score: unknown = "baseMetricsOnly" in scores ? (scores.baseMetricsOnly ?? scores.overall) : scores.base
    return typeof score === "number" ? score : null
  } catch {
    return null
  }
}

const versionOf = (vector: string): number => Number(/^CVSS:(\d\.\d)/.exec(vector)?.[1] ?? 2)

/** Of several vectors the newest CVSS version counts, and within it the highest score. */
export const scoreOfVectors = (vectors: ReadonlyArray<string>): number | null =>
  vectors
    .flatMap((vector) => {
      const score = baseScore(vector)
      return score === null ? [] : [{ version: versionOf(vector), score }]
    })
    .sort((a, b) => b.version - a.version || b.score - a.score)[0]?.score ?? null

import type { EvaluationResult } from "./evaluation-result.ts"

/** A server without the extended fields gives the names of the rules alone. */
export const reasonOf = ({ decided_by, matching_rules }: EvaluationResult): string =>
  decided_by?.reason ?? (matching_rules.map(({ name }) => name).join(", ") || "No rule matches")

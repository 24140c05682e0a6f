import type { EvaluationResult } from "../policy/evaluation-result.ts"

/**
 * What neither a baseline nor `--prod` excuses: malware, and a floor's block. When the server hides its findings,
 * any block might be for malware or exploitation, so none is excused.
 */
export const isInexcusable = ({ action, mpi, findings, decided_by }: EvaluationResult): boolean =>
  mpi.threat_type !== "" ||
  (decided_by?.kind === "floor" && action === "block") ||
  (findings?.some(({ malware }) => malware) ?? action === "block")

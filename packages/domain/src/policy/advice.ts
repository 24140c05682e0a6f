import { plural } from "../kernel/text.ts"
import type { EvaluationResult } from "./evaluation-result.ts"
import type { Recommendation } from "./recommend.ts"

const idsShown = 3

export const moveAdvice = (
  advice: { readonly [Key in keyof Recommendation]?: Recommendation[Key] | undefined },
): string | undefined => {
  const { recommended_version: version, recommended_version_leaves: leaves = [] } = advice
  if (!version) return undefined
  if (leaves.length === 0) return `Move to ${version}.`
  const ids = [...leaves.slice(0, idsShown), ...(leaves.length > idsShown ? ["…"] : [])].join(", ")
  return `Move to ${version}, which still has ${plural(leaves.length, "finding")} (${ids}).`
}

/** A block for confirmed malware. Asking for an exception is no way out of it. */
export const isBlockedMalware = ({ action, mpi }: Pick<EvaluationResult, "action" | "mpi">): boolean =>
  action === "block" && mpi.threat_type === "malware"

export const compromiseAdvice =
  "If it was ever installed, treat that machine as compromised, and replace the secrets that it could reach."

/** What to do about a result, in sentences. */
export const adviceOn = (result: EvaluationResult): ReadonlyArray<string> => {
  const move = moveAdvice(result)
  if (!isBlockedMalware(result)) return move === undefined ? [] : [move]
  return [move ?? "Remove it: no version is known to be safe.", compromiseAdvice]
}

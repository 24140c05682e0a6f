import { knownVerdict } from "../../inventory/scan.ts"
import { refuses } from "../../policy/action.ts"
import { isBlockedMalware } from "../../policy/advice.ts"
import type { EvaluationResult } from "../../policy/evaluation-result.ts"
import type { FileVerdict } from "../proxy/verdicts.ts"

/** An exception cannot help against a floor, against malware, or with a hold caused by missing data. */
export const admitsException = (result: EvaluationResult): boolean => {
  const { action, decided_by } = knownVerdict(result)
  return refuses(action) && decided_by?.kind !== "floor" && !isBlockedMalware(result)
}

/** The same, for the proxy's verdict on a file that it refuses. */
export const fileAdmitsException = ({ gap, floor, malware }: FileVerdict): boolean =>
  gap === undefined && !floor && !malware

import { type Caller, operatorId } from "../kernel/access/caller.ts"
import { toInstant } from "../kernel/text.ts"
import { targetsFor } from "../notifications/mask-targets.ts"
import { toEvaluationResult } from "../policy/evaluation-result.ts"
import type { Judgement, Requester } from "../policy/judge.ts"

/**
 * The user or device that an exception must be requested for, since the person who reads a build's log is not the
 * account that was refused. Absent for the operator, who has no account.
 */
export const exceptionFor = ({ member, device }: Requester): { readonly exception_for?: string } => {
  const id = device?.id ?? member.userId
  return id === operatorId ? {} : { exception_for: id }
}

export const toEvaluation = ({ judged, at, recommend, sampleData, staleEcosystems }: Judgement, caller: Caller) => ({
  results: judged.map((item) => toEvaluationResult(item, item.decision, recommend(item))).map(targetsFor(caller)),
  evaluated_at: toInstant(at),
  sample_data: sampleData,
  stale_ecosystems: staleEcosystems,
  ...(caller.member && exceptionFor({ member: caller.member, device: caller.device })),
})

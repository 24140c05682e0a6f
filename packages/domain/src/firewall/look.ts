import { Effect } from "effect"
import { useCase } from "../kernel/access/use-case.ts"
import { judge } from "../policy/judge.ts"
import { callContextOf } from "./enforce.ts"
import { evaluatePackages } from "./evaluate.ts"
import { toEvaluation } from "./evaluation.ts"
import { chargeCall } from "./seats/quota.ts"

/** Looking installs nothing, so it writes no audit row, raises no approval and sends no alert. */
export const lookAtPackages = useCase({
  ...evaluatePackages,
  name: "lookAtPackages",
  summary: "Show the verdicts on packages, without acting on them",
  run: Effect.fnUntraced(function* ({ packages }, call) {
    yield* chargeCall(call)
    const judgement = yield* judge(yield* callContextOf(call), packages)
    return { ...toEvaluation(judgement, call.caller), approval_ids: [], cache_ttl_seconds: 0 }
  }),
})

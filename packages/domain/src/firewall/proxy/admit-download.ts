import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { strengthOf } from "../../policy/action.ts"
import type { Judged } from "../../policy/judge.ts"
import { actOn, callContextOf } from "../enforce.ts"
import { proxyPolicy } from "./access.ts"
import { withDates, withLicenses } from "./complete-facts.ts"
import { judgeOffers, lacks, toScreening } from "./judge-files.ts"
import { Offer, Question, Screening } from "./verdicts.ts"

const isTold = ({ decision }: Judged): boolean => strengthOf(decision.action) >= strengthOf("warn")

export const admitOffers = useCase({
  name: "admitOffers",
  summary: "Decide whether a proxy may hand over files, and record the verdicts",
  policy: proxyPolicy,
  input: Schema.Struct({ ...Question.fields, offers: Schema.Array(Offer).check(Schema.isBetweenLength(1, 20)) }),
  output: Screening,
  run: Effect.fnUntraced(function* (asked, call) {
    const callContext = yield* callContextOf(call, { source: "proxy" })
    const first = yield* judgeOffers(callContext, asked)
    const dated = lacks(first.judged, "max_age_hours") ? yield* withDates(asked) : asked
    const question = lacks(first.judged, "license_categories") ? yield* withLicenses(dated) : dated
    const judgement = question === asked ? first : yield* judgeOffers(callContext, question)
    yield* actOn(callContext, judgement)
    return toScreening(callContext, question, judgement, isTold)
  }),
})

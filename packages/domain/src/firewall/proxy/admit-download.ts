import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { buildContextField, toBuildContext } from "../../kernel/build-context.ts"
import { strengthOf } from "../../policy/action.ts"
import type { Judged } from "../../policy/judge.ts"
import { actOn, callContextOf } from "../enforce.ts"
import { proxyPolicy } from "./access.ts"
import { withDates, withLicenses } from "./complete-facts.ts"
import { judgeFiles, lacks, toPackageVerdicts } from "./judge-files.ts"
import { PackageVerdicts, ReleaseFile, VerdictQuery } from "./verdicts.ts"

const isTold = ({ decision }: Judged): boolean => strengthOf(decision.action) >= strengthOf("warn")

export const admitDownload = useCase({
  // Published as the OpenAPI operation id, which generated clients depend on.
  name: "admitOffers",
  summary: "Decide whether a proxy may hand over files, and record the verdicts",
  policy: proxyPolicy,
  input: Schema.Struct({
    ...VerdictQuery.fields,
    offers: Schema.Array(ReleaseFile).check(Schema.isBetweenLength(1, 20)),
    ...buildContextField,
  }),
  output: PackageVerdicts,
  run: Effect.fnUntraced(function* ({ build_context, ...asked }, call) {
    const callContext = yield* callContextOf(call, { ...toBuildContext(build_context), source: "proxy" })
    const first = yield* judgeFiles(callContext, asked)
    const dated = lacks(first.judged, "max_age_hours") ? yield* withDates(asked) : asked
    const query = lacks(first.judged, "license_categories") ? yield* withLicenses(dated) : dated
    const judgement = query === asked ? first : yield* judgeFiles(callContext, query)
    yield* actOn(callContext, judgement)
    return toPackageVerdicts(callContext, query, judgement, isTold)
  }),
})

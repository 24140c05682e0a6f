import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { intBetween, pageFields } from "../../kernel/paging.ts"
import { allowedPage, CvePage, listCves } from "../cve/list-cves.ts"
import { searchCves } from "../cve/search/search-cves.ts"
import { filterFields, filtersOf, orderOf, SearchText, textQueryOf } from "../cve/search/search-input.ts"
import { requireScores } from "./list-scored.ts"

export const searchScoredCves = useCase({
  name: "searchScoredCves",
  summary: "Search CVEs, also by their PS-HP",
  policy: searchCves.policy,
  input: Schema.Struct({
    query: Schema.optionalKey(SearchText),
    year: filterFields.year,
    severity: Schema.optionalKey(Schema.Literals(["CRITICAL", "HIGH", "MEDIUM", "LOW"])),
    kev_only: filterFields.kev_only,
    ps_hp_min: Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 100 }))),
    ps_hp_tier: Schema.optionalKey(intBetween(1, 3)),
    enterprise_watchlist: Schema.optionalKey(Schema.Boolean),
    ...pageFields(20),
  }),
  output: CvePage,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { ps_hp_min: atLeast, ps_hp_tier: tier, enterprise_watchlist: watchedOnly = false } = input
    // A minimum of 0 asks for nothing, and so must not drop the CVEs that have no score.
    const byScore = Boolean(atLeast || tier || watchedOnly)
    if (byScore) yield* requireScores
    const filters = { ...filtersOf(input), score: byScore ? { atLeast, tier, watchedOnly } : undefined }
    const page = yield* allowedPage(input, caller)
    return yield* listCves({ ...page, text: textQueryOf(input.query), filters, order: orderOf(input) })
  }),
})

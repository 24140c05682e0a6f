import { Effect, Schema } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Unavailable } from "../../kernel/errors.ts"
import { intBetween, type PageRequest, pageFields } from "../../kernel/paging.ts"
import type { Audience } from "../../kernel/shaping/tier.ts"
import { extended, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { FilledText } from "../../kernel/text.ts"
import { Severity } from "../../packages/advisories/severity.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { isDerived } from "../../sync/derivation.ts"
import type { Cve } from "../cve/cve.ts"
import { requireSource } from "../cve/cve-access.ts"
import { CveIdInput, canonicalCveId } from "../cve/cve-id.ts"
import { allowedPage, findCves } from "../cve/list-cves.ts"
import { categoryWord } from "./manage-watchlist.ts"
import { scoreFields, toScoreView } from "./ps-hp-view.ts"
import { cveScores, rateCves } from "./score-cves.ts"
import { type RankingFilter, ScoreStore } from "./score-store.ts"
import { WatchlistStore } from "./watchlist.ts"

export const forScoreReaders: Policy = { accepts: ["session", "fetch", "bundle"], minTier: "registered" }

const ScoredCve = Schema.Struct({
  ...open({
    cve_id: Schema.String,
    description: Schema.String,
    severity: Schema.NullOr(Severity),
    cvss: Schema.NullOr(Schema.Finite),
    epss: Schema.NullOr(Schema.Finite),
    in_kev: Schema.NullOr(Schema.Boolean),
  }),
  ...scoreFields,
  ...visibleFrom("pro", { github_repo_count: Schema.NullOr(Schema.Int) }),
}).annotate({ identifier: "ScoredCve" })

const ScoredPage = Schema.Struct({
  ...open({ total: Schema.Int, limit: Schema.Int, offset: Schema.Int, items: Schema.Array(ScoredCve) }),
  ...extended({ sample_data: Schema.Literal(true) }),
})

const scored = Effect.fnUntraced(function* (cves: ReadonlyArray<Cve>, audience: Audience) {
  const ratings = yield* rateCves(cves)
  return cves.flatMap(({ id, description, severity, cvss, epss }): ReadonlyArray<typeof ScoredCve.Type> => {
    const rating = ratings.get(id)
    if (rating === undefined) return []
    const cve = { cve_id: id, description, severity, cvss, epss, in_kev: rating.rated.inputs.inKev ?? null }
    const github_repo_count = rating.rated.inputs.github?.repositories ?? null
    return [{ ...cve, ...toScoreView(rating, audience), github_repo_count }]
  })
})

/** A ranking without severities or without KEV would put the wrong CVEs first. */
export const requireScores = Effect.gen(function* () {
  const coverageLookup = yield* CoverageLookup
  yield* requireSource("nvd")
  yield* requireSource("kev")
  const coverage = yield* coverageLookup.coverage
  if (isDerived(coverage, cveScores.name)) return coverage
  return yield* new Unavailable({ detail: "Scores are not computed yet. Run `glacis sync`." })
})

/** A mistyped category must not read as one without CVEs. */
export const knownCategory = Effect.fnUntraced(function* (typed: string) {
  const watchlistStore = yield* WatchlistStore
  const category = categoryWord(typed)
  const { entries } = yield* watchlistStore.current
  if (entries.some((entry) => entry.category === category)) return category
  return yield* new NotFound({ detail: `The watchlist has no category ${category}` })
})

const rankedPage = Effect.fnUntraced(function* (filter: RankingFilter, asked: PageRequest, caller: Caller) {
  const scoreStore = yield* ScoreStore
  const { sample } = yield* requireScores
  const page = yield* allowedPage(asked, caller)
  const category = filter.category && (yield* knownCategory(filter.category))
  const { items: ids, total } = yield* scoreStore.ranked({ ...filter, category }, page)
  const items = yield* scored(yield* findCves(ids), caller.audience)
  return { total, ...page, items, ...(sample && { sample_data: sample }) }
})

export const CategoryInput = FilledText(64)

export const listHighProfile = useCase({
  name: "listHighProfile",
  summary: "List the CVEs that most need attention, by PS-HP",
  policy: forScoreReaders,
  input: Schema.Struct({
    tier: Schema.optionalKey(intBetween(1, 3)),
    enterprise_category: Schema.optionalKey(CategoryInput),
    ...pageFields(),
  }),
  output: ScoredPage,
  run: ({ tier, enterprise_category, ...page }, { caller }) =>
    rankedPage({ list: "high_profile", tier, category: enterprise_category }, page, caller),
})

export const listEnterpriseWatchlist = useCase({
  name: "listEnterpriseWatchlist",
  summary: "List the CVEs in products on the enterprise watchlist, by PS-HP",
  policy: forScoreReaders,
  input: Schema.Struct({ category: Schema.optionalKey(CategoryInput), ...pageFields() }),
  output: ScoredPage,
  run: ({ category, ...page }, { caller }) => rankedPage({ list: "watchlist", category }, page, caller),
})

export const getScore = useCase({
  name: "getScore",
  summary: "Show a CVE's PS-HP score and its reasons",
  policy: forScoreReaders,
  input: Schema.Struct({ cve_id: CveIdInput }),
  output: ScoredCve,
  run: Effect.fnUntraced(function* ({ cve_id }, { caller }) {
    const id = canonicalCveId(cve_id)
    const cves = yield* findCves([id])
    const [score] = yield* scored(cves, caller.audience)
    if (score !== undefined) return score
    yield* requireSource("nvd")
    const why = cves.length === 0 ? "was not found" : "has no score: it is rejected, or no feed rates it yet"
    return yield* new NotFound({ detail: `${id} ${why}` })
  }),
})

import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { PageOf } from "../../kernel/paging.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { FilledText } from "../../kernel/text.ts"
import { CategoryInput, forScoreReaders, knownCategory, requireScores } from "./list-scored.ts"
import { ScoreStore } from "./score-store.ts"
import { WatchlistStore } from "./watchlist.ts"

const Category = Schema.Struct({
  ...open({
    category: Schema.String,
    products: Schema.Array(
      Schema.Struct({
        ...open({ vendor: Schema.String, product: Schema.String }),
        ...visibleFrom("enterprise", { risk_weight: Schema.Finite }),
      }),
    ),
    cve_count: Schema.Int,
  }),
  ...visibleFrom("pro", { kev_count: Schema.Int, ransomware_count: Schema.Int }),
  ...visibleFrom("enterprise", { highest_ps_hp_score: Schema.NullOr(Schema.Finite) }),
})

const categoryViewer = Effect.gen(function* () {
  const watchlistStore = yield* WatchlistStore
  const scoreStore = yield* ScoreStore
  yield* requireScores
  const { entries } = yield* watchlistStore.current
  const allTotals = yield* scoreStore.categoryTotals
  return (category: string): typeof Category.Type => {
    const totals = allTotals.find((row) => row.category === category)
    return {
      category,
      products: entries.filter((entry) => entry.category === category),
      cve_count: totals?.cves ?? 0,
      kev_count: totals?.kev ?? 0,
      ransomware_count: totals?.ransomware ?? 0,
      highest_ps_hp_score: totals?.highestScore ?? null,
    }
  }
})

export const listEnterpriseCategories = useCase({
  name: "listEnterpriseCategories",
  summary: "List the watchlist's categories, with their products and counts",
  policy: forScoreReaders,
  input: Schema.Struct({}),
  output: PageOf(Category),
  run: Effect.fnUntraced(function* () {
    const watchlistStore = yield* WatchlistStore
    const { entries } = yield* watchlistStore.current
    const items = [...new Set(entries.map(({ category }) => category))].map(yield* categoryViewer)
    return { items, total: items.length }
  }),
})

export const getEnterpriseCategory = useCase({
  name: "getEnterpriseCategory",
  summary: "Show one category of the watchlist, with its 200 most urgent CVEs",
  policy: forScoreReaders,
  input: Schema.Struct({ category: CategoryInput }),
  output: Schema.Struct({ ...Category.fields, ...visibleFrom("enterprise", { cve_ids: Schema.Array(Schema.String) }) }),
  run: Effect.fnUntraced(function* (input) {
    const scoreStore = yield* ScoreStore
    const category = yield* knownCategory(input.category)
    const toView = yield* categoryViewer
    const { items } = yield* scoreStore.ranked({ list: "watchlist", category }, { limit: 200, offset: 0 })
    return { ...toView(category), cve_ids: items }
  }),
})

export const checkEnterpriseCritical = useCase({
  name: "checkEnterpriseCritical",
  summary: "Say whether a product is on the enterprise watchlist",
  policy: forScoreReaders,
  input: Schema.Struct({ vendor: FilledText(200), product: FilledText(200) }),
  output: Schema.Struct({
    ...OpenStruct({ vendor: Schema.String, product: Schema.String, is_enterprise_critical: Schema.Boolean }).fields,
    ...visibleFrom("pro", { category: Schema.NullOr(Schema.String) }),
    ...visibleFrom("enterprise", { risk_weight: Schema.NullOr(Schema.Finite) }),
  }),
  run: Effect.fnUntraced(function* (product) {
    const watchlistStore = yield* WatchlistStore
    const [entry] = (yield* watchlistStore.current).matching([product])
    return {
      ...product,
      is_enterprise_critical: entry !== undefined,
      category: entry?.category ?? null,
      risk_weight: entry?.risk_weight ?? null,
    }
  }),
})

import { Effect, Schema } from "effect"
import { loadCatalogue } from "../../intel/lifecycle/catalogue.ts"
import { listEolCorrelations } from "../../intel/lifecycle/correlations.ts"
import { getEolStatistics, getEolTimeline } from "../../intel/lifecycle/overview.ts"
import { getEolProduct } from "../../intel/lifecycle/products.ts"
import { listEolReplacements } from "../../intel/lifecycle/replacements.ts"
import { notLoaded } from "../../intel/weakness/loaded.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { pageFields } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"

export const getEolIntelligence = useCase({
  name: "getEolIntelligence",
  summary: "Show all end-of-life data; limit and offset page the CVEs",
  policy: internalPolicy(),
  input: Schema.Struct(pageFields(1000, 10_000)),
  output: OpenStruct({
    statistics: getEolStatistics.output,
    products: Schema.Array(getEolProduct.output),
    timeline: getEolTimeline.output,
    replacements: listEolReplacements.output.fields.items,
    /** Absent until CVEs have been matched to products. */
    non_fixable_cves: Schema.optionalKey(listEolCorrelations.output),
  }),
  run: Effect.fnUntraced(function* (page, call) {
    const coverageLookup = yield* CoverageLookup
    const { syncedAt } = yield* coverageLookup.coverage
    if (!syncedAt.has("eol")) return yield* notLoaded(call.caller, "End-of-life data", "eol")
    const { products } = yield* loadCatalogue()
    const statistics = yield* getEolStatistics.run({}, call)
    return {
      statistics,
      products: yield* Effect.forEach(products, ({ slug }) => getEolProduct.run({ product_slug: slug }, call)),
      timeline: yield* getEolTimeline.run({}, call),
      replacements: (yield* listEolReplacements.run({ limit: products.length, offset: 0 }, call)).items,
      ...(statistics.cves && {
        non_fixable_cves: yield* listEolCorrelations.run({ non_fixable_only: true, ...page }, call),
      }),
    }
  }),
})

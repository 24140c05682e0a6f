import { Array as Arrays, Effect, Record as Records, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { addDays } from "../../kernel/days.ts"
import { intBetween } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { compareText } from "../../kernel/text.ts"
import { categoryField, eolPolicy, loadCatalogue, loadCveCoverage } from "./catalogue.ts"
import { isCorrelatable } from "./correlate.ts"
import {
  approachingDays,
  type EolProduct,
  hasEnded,
  productStatus,
  releaseStatus,
  type SupportStatus,
} from "./product.ts"
import { productFields, ReleaseView, toProductFields, toReleaseView } from "./views.ts"

const Counts = OpenStruct({ total: Schema.Int, active: Schema.Int, approaching_eol: Schema.Int, eol: Schema.Int })

const countsOf = (statuses: ReadonlyArray<SupportStatus>): typeof Counts.Type => {
  const counts = { total: statuses.length, active: 0, approaching_eol: 0, eol: 0 }
  for (const status of statuses) counts[status]++
  return counts
}

export const getEolStatistics = useCase({
  name: "getEolStatistics",
  summary: "Count products, releases and CVEs by the state of their support",
  policy: eolPolicy,
  input: Schema.Struct({}),
  output: OpenStruct({
    as_of: Schema.String,
    products: Counts,
    releases: Counts,
    categories: Schema.Record(Schema.String, Counts),
    cves: Schema.optionalKey(
      OpenStruct({
        correlatable_products: Schema.Int,
        correlated: Schema.Int,
        non_fixable: Schema.Int,
        non_fixable_in_kev: Schema.optionalKey(Schema.Int),
      }),
    ),
  }),
  run: Effect.fnUntraced(function* () {
    const { products, today } = yield* loadCatalogue()
    const { totals, correlated, kev } = yield* loadCveCoverage(today)
    const countProducts = (some: ReadonlyArray<EolProduct>) => countsOf(some.map((one) => productStatus(one, today)))
    return {
      as_of: today,
      products: countProducts(products),
      releases: countsOf(products.flatMap(({ releases }) => releases.map((release) => releaseStatus(release, today)))),
      categories: Records.map(
        Arrays.groupBy(products, ({ category }) => category),
        countProducts,
      ),
      ...(correlated && {
        cves: {
          correlatable_products: products.filter(isCorrelatable).length,
          correlated: totals.cves,
          non_fixable: totals.nonFixable,
          ...(kev && { non_fixable_in_kev: totals.nonFixableInKev }),
        },
      }),
    }
  }),
})

export const getEolTimeline = useCase({
  name: "getEolTimeline",
  summary: "List the releases whose support ends in the coming days, soonest first",
  policy: eolPolicy,
  input: Schema.Struct({ days: Schema.optionalKey(intBetween(1, 3660)), ...categoryField }),
  output: OpenStruct({
    from: Schema.String,
    to: Schema.String,
    total: Schema.Int,
    items: Schema.Array(Schema.Struct({ ...productFields, ...ReleaseView.fields })),
  }),
  run: Effect.fnUntraced(function* ({ days = approachingDays, category }) {
    const { products, today } = yield* loadCatalogue(category)
    const to = addDays(today, days)
    const items = products
      .flatMap((product) =>
        product.releases
          .filter((release) => !hasEnded(release, today) && hasEnded(release, to))
          .map((release) => ({ ...toProductFields(product), ...toReleaseView(release, today) })),
      )
      .sort((a, b) => compareText(a.eol_date ?? "", b.eol_date ?? ""))
    return { from: today, to, total: items.length, items }
  }),
})

import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { PageOf, pageFields, pageOf } from "../../kernel/paging.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { categoryField, eolPolicy, loadCatalogue, loadProduct, slugField } from "./catalogue.ts"
import { type EolProduct, recommendedRelease, releaseStatus, supportedReleases } from "./product.ts"
import { productFields, ReleaseView, toProductFields, toReleaseView } from "./views.ts"

const Replacement = Schema.Struct({
  ...productFields,
  ...open({
    releases_to_replace: Schema.Array(Schema.String),
    recommended: Schema.NullOr(ReleaseView),
    alternatives: Schema.Array(ReleaseView),
  }),
}).annotate({ identifier: "EolReplacement" })

const toReplacement = (product: EolProduct, today: string): typeof Replacement.Type => {
  const recommended = recommendedRelease(product, today)
  const others = product.releases.filter((release) => release !== recommended)
  return {
    ...toProductFields(product),
    releases_to_replace: others.filter((release) => releaseStatus(release, today) !== "active").map(({ name }) => name),
    recommended: recommended === undefined ? null : toReleaseView(recommended, today),
    alternatives: supportedReleases(product, today)
      .filter((release) => release !== recommended)
      .map((release) => toReleaseView(release, today))
      .filter(({ status }) => status === "active"),
  }
}

export const listEolReplacements = useCase({
  name: "listEolReplacements",
  summary: "List the products that have ended or ending releases, with the release to move to",
  policy: eolPolicy,
  input: Schema.Struct({ ...categoryField, ...pageFields() }),
  output: PageOf(Replacement),
  run: Effect.fnUntraced(function* ({ category, ...page }) {
    const { products, today } = yield* loadCatalogue(category)
    const all = products.map((product) => toReplacement(product, today))
    return pageOf(
      all.filter(({ releases_to_replace }) => releases_to_replace.length > 0),
      page,
    )
  }),
})

export const getEolReplacement = useCase({
  name: "getEolReplacement",
  summary: "Show which release of a product to move to",
  policy: eolPolicy,
  input: Schema.Struct(slugField),
  output: Replacement,
  run: ({ product_slug }) =>
    Effect.map(loadProduct(product_slug), ({ product, today }) => toReplacement(product, today)),
})

import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { PageOf, pageFields, pageOf } from "../../kernel/paging.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { categoryField, eolPolicy, folded, loadCatalogue, loadProduct, namesOf, slugField } from "./catalogue.ts"
import { productStatus, SupportStatus } from "./product.ts"
import { ProductView, ReleaseView, toProductView, toReleaseView, vendorsOf } from "./views.ts"

export const listEolProducts = useCase({
  name: "listEolProducts",
  summary: "List products with the state of their support",
  policy: eolPolicy,
  input: Schema.Struct({
    status: Schema.optionalKey(SupportStatus),
    ...categoryField,
    vendor: Schema.optionalKey(Text(200)),
    search: Schema.optionalKey(Text(200)),
    ...pageFields(),
  }),
  output: PageOf(ProductView),
  run: Effect.fnUntraced(function* ({ status, category, vendor, search = "", ...page }) {
    const { products, today } = yield* loadCatalogue(category)
    const found = products
      .filter((product) => namesOf(product).some((name) => name.includes(folded(search))))
      // Most products have no CPE name, and give their vendor as a tag.
      .filter((product) => !vendor || [...vendorsOf(product), ...product.tags].map(folded).includes(folded(vendor)))
      .filter((product) => status === undefined || productStatus(product, today) === status)
    const { items, total } = pageOf(found, page)
    return { items: items.map((product) => toProductView(product, today)), total }
  }),
})

const Texts = Schema.Array(Schema.String)

export const getEolProduct = useCase({
  name: "getEolProduct",
  summary: "Show a product's releases and when their support ends",
  policy: eolPolicy,
  input: Schema.Struct(slugField),
  output: Schema.Struct({
    ...ProductView.fields,
    ...open({
      aliases: Texts,
      tags: Texts,
      cpes: Texts,
      purls: Texts,
      link: Schema.NullOr(Schema.String),
      releases: Schema.Array(ReleaseView),
    }),
  }),
  run: Effect.fnUntraced(function* ({ product_slug }) {
    const { product, today } = yield* loadProduct(product_slug)
    const { aliases, tags, cpes, purls, link } = product
    const releases = product.releases.map((release) => toReleaseView(release, today))
    return { ...toProductView(product, today), aliases, tags, cpes, purls, link, releases }
  }),
})

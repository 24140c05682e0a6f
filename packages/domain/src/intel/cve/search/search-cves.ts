import { Effect, Schema } from "effect"
import { useCase } from "../../../kernel/access/use-case.ts"
import { pageFields } from "../../../kernel/paging.ts"
import { FilledText } from "../../../kernel/text.ts"
import { spellProduct } from "../../products/product-spelling.ts"
import { cveReaders } from "../cve-access.ts"
import { allowedPage, CvePage, listCves } from "../list-cves.ts"
import { filterFields, filtersOf, orderOf, SearchText, textQueryOf } from "./search-input.ts"

/** A page of the CVEs that match a text and filters. */
export const searchCves = useCase({
  name: "searchCves",
  summary: "Search CVEs",
  policy: { accepts: cveReaders, quota: { meter: "search" } },
  input: Schema.Struct({ q: Schema.optionalKey(SearchText), ...filterFields, ...pageFields(20) }),
  output: CvePage,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const page = yield* allowedPage(input, caller)
    return yield* listCves({ ...page, text: textQueryOf(input.q), filters: filtersOf(input), order: orderOf(input) })
  }),
})

const ProductName = Schema.optionalKey(FilledText(200))

export const listCvesByProduct = useCase({
  name: "listCvesByProduct",
  summary: "List the CVEs of a vendor, a product, or both",
  policy: { accepts: cveReaders, signInWhile: "enable_cve_search_gating_v2" },
  input: Schema.Struct({ vendor: ProductName, product: ProductName, ...filterFields, ...pageFields(20) }).check(
    Schema.makeFilter(({ vendor, product }) => (vendor ?? product) !== undefined || "Expected a vendor or a product"),
  ),
  output: CvePage,
  run: Effect.fnUntraced(function* ({ vendor, product, ...input }, { caller }) {
    const named = yield* spellProduct({ vendor, product })
    const page = yield* allowedPage(input, caller)
    return yield* listCves({ ...page, filters: { ...filtersOf(input), ...named }, order: orderOf(input) })
  }),
})

import { Effect } from "effect"
import { productOfCpe } from "../../../intel/cve/cpe.ts"
import { canonicalCpe, tallyForCpe } from "../../../intel/products/cpe-match.ts"
import { spellProduct } from "../../../intel/products/product-spelling.ts"
import { type ProductFilter, ProductStore } from "../../../intel/products/product-store.ts"
import { invalidField, NotFound } from "../../../kernel/errors.ts"
import { type PageRequest, pageOf } from "../../../kernel/paging.ts"
import type { Description, SearchTerms } from "../entity.ts"
import { ascending } from "../malware-details.ts"
import { cveCoverage, factsOfTally, productNamed, tallyFeeds } from "./tallies.ts"

/** Leaves out the CPE names of products that no CVE mentions: those may be typos, and must not look free of flaws. */
const describe = Effect.fnUntraced(function* (cpes: ReadonlyArray<string>) {
  const productStore = yield* ProductStore
  const coverage = yield* cveCoverage
  const named = cpes.flatMap((cpe) => {
    const product = productOfCpe(cpe)
    return product === undefined ? [] : { cpe_uri: cpe, ...product }
  })
  const flaws = yield* productStore.flawsOf(named)
  return named.flatMap((identity, index): ReadonlyArray<Description> => {
    const ofProduct = flaws[index]
    if (ofProduct === undefined) return []
    const tally = tallyForCpe(identity.cpe_uri, ofProduct)
    const facts = factsOfTally(tally, coverage)
    const doubt = { version_match_undetermined: tally.undetermined > 0, undetermined_count: tally.undetermined }
    const deterministic = { identity, ...facts, classification: { ...facts.classification, ...doubt } }
    return [{ id: identity.cpe_uri, feeds: tallyFeeds, deterministic }]
  })
})

const isCpe = (text: string): boolean => /^cpe:/i.test(text)

/** Where to look: a lone word may be a vendor or a product. */
const filtersOf = ({ q, vendor, product }: SearchTerms): ReadonlyArray<ProductFilter> => {
  if (vendor ?? product) return [{ vendor, product }]
  if (q === undefined) return []
  if (!isCpe(q)) {
    const named = productNamed(q)
    return named ? [named] : [{ vendor: q }, { product: q }]
  }
  const [whole, vendorOnly] = [productOfCpe(q), productOfCpe(`${q.replace(/:$/, "")}:any`)]
  return whole ? [whole] : vendorOnly ? [{ vendor: vendorOnly.vendor }] : []
}

/** A CVE that names one product also lists the CPEs of its others. */
const namesOf = Effect.fnUntraced(function* (typed: ProductFilter) {
  const productStore = yield* ProductStore
  const filter = yield* spellProduct(typed)
  return (yield* productStore.cpeNames(filter)).filter((cpe) => {
    const named = productOfCpe(cpe)
    const { vendor = named?.vendor, product = named?.product } = filter
    return named !== undefined && vendor === named.vendor && product === named.product
  })
})

export const cpeEntity = {
  get: Effect.fnUntraced(function* (typed: string) {
    const named = productOfCpe(typed.trim())
    if (named === undefined) {
      return yield* invalidField("entity_id", "Expected a CPE 2.3 name, such as cpe:2.3:a:apache:log4j:2.14.1")
    }
    const [found] = yield* describe([canonicalCpe(typed)])
    return found ?? (yield* new NotFound({ detail: `No CVE names the product ${named.vendor}:${named.product}` }))
  }),

  terms: ["q", "vendor", "product"] as const,

  search: Effect.fnUntraced(function* (terms: SearchTerms, page: PageRequest) {
    const filters = filtersOf(terms)
    if (filters.length === 0) {
      return yield* invalidField("q", "Expected a vendor, a product, or a CPE name that has one")
    }
    const { q = "", vendor, product } = terms
    const text = (vendor ?? product ?? isCpe(q)) ? q.toLowerCase().replace(/(:\*)+$/, "") : ""
    const names = ascending((yield* Effect.forEach(filters, namesOf)).flat().map(canonicalCpe))
    const { items, total } = pageOf(
      names.filter((cpe) => cpe.includes(text)),
      page,
    )
    return { items: yield* describe(items), total }
  }),
}

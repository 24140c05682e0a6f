import { Effect } from "effect"
import { inCpeSpelling, productWord } from "../cve/cpe.ts"
import { type ProductFilter, ProductStore } from "./product-store.ts"

/**
 * "Red Hat" is `red_hat` in CVEs that NVD has not analysed yet, and `redhat` in the others. So a name typed as prose
 * takes whichever spelling finds more, and a name typed as an id is used as it is.
 */
export const spellProduct = Effect.fnUntraced(function* ({ vendor, product }: ProductFilter) {
  const literal: ProductFilter = { vendor: vendor && productWord(vendor), product: product && productWord(product) }
  if (literal.vendor === vendor && literal.product === product) return literal
  const spelt = inCpeSpelling({ vendor: literal.vendor ?? "", product: literal.product ?? "" })
  const nvd: ProductFilter = { vendor: vendor && spelt.vendor, product: product && spelt.product }
  if (nvd.vendor === literal.vendor && nvd.product === literal.product) return literal
  const { tally } = yield* ProductStore
  return (yield* tally(nvd)).cves > (yield* tally(literal)).cves ? nvd : literal
})

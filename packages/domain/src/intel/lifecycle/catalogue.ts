import { Clock, Effect, Schema } from "effect"
import type { Policy } from "../../kernel/access/policy.ts"
import { dayOf } from "../../kernel/days.ts"
import { NotFound, Unavailable } from "../../kernel/errors.ts"
import { FilledText, Text } from "../../kernel/text.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { requireSynced } from "../../sync/require-synced.ts"
import { LifecycleStore } from "./lifecycle-store.ts"
import type { EolProduct } from "./product.ts"

export const eolPolicy: Policy = { accepts: ["session", "fetch"] }

export const slugField = { product_slug: FilledText(200) }

export const categoryField = { category: Schema.optionalKey(Text(100)) }

/** Letter case, spaces and punctuation do not tell products apart, but `+` and `#` do. */
export const folded = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}+#]/gu, "")

/** The products, of one category if it is given, and the day by which to judge them. */
export const loadCatalogue = Effect.fnUntraced(function* (category = "") {
  const lifecycleStore = yield* LifecycleStore
  yield* requireSynced("eol", "End-of-life data")
  const all = yield* lifecycleStore.products
  return {
    products: all.filter((product) => category === "" || folded(product.category) === folded(category)),
    today: dayOf(yield* Clock.currentTimeMillis),
  }
})

export const namesOf = ({ slug, label, aliases }: EolProduct): ReadonlyArray<string> =>
  [slug, label, ...aliases].map(folded)

/** Takes a slug, an alias or a label. */
export const loadProduct = Effect.fnUntraced(function* (name: string) {
  const { products, today } = yield* loadCatalogue()
  const product =
    products.find(({ slug }) => slug === name) ?? products.find((other) => namesOf(other).includes(folded(name)))
  if (product !== undefined) return { product, today }
  return yield* new NotFound({ detail: `No end-of-life data is known for ${name}` })
})

/** Which of the sources behind the CVE figures are loaded. */
export const loadCveCoverage = Effect.fnUntraced(function* (today: string) {
  const coverageLookup = yield* CoverageLookup
  const lifecycleStore = yield* LifecycleStore
  const { syncedAt } = yield* coverageLookup.coverage
  const totals = yield* lifecycleStore.totals(today)
  return { totals, correlated: syncedAt.has("nvd") && totals.cves > 0, kev: syncedAt.has("kev") }
})

export const notCorrelated = (): Unavailable =>
  new Unavailable({ detail: "No CVE has been matched to a product yet. Run `glacis sync nvd eol`." })

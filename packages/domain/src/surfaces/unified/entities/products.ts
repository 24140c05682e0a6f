import { Clock, Effect } from "effect"
import { productOfCpe } from "../../../intel/cve/cpe.ts"
import type { Product } from "../../../intel/cve/cve.ts"
import { ExploitIndex } from "../../../intel/exploitation/exploit.ts"
import { hasAny } from "../../../intel/exploitation/loaded.ts"
import { LifecycleStore } from "../../../intel/lifecycle/lifecycle-store.ts"
import { productStatus } from "../../../intel/lifecycle/product.ts"
import { spellProduct } from "../../../intel/products/product-spelling.ts"
import { type ProductFilter, ProductStore } from "../../../intel/products/product-store.ts"
import { type ProductRecord, psPhs, psPvs } from "../../../intel/scoring/formulas/track-record.ts"
import { dayOf } from "../../../kernel/days.ts"
import { invalidField, NotFound } from "../../../kernel/errors.ts"
import { type Description, exactEntity, type SearchTerms } from "../entity.ts"
import { cveCoverage, factsOfTally, productNamed, tallyFeeds } from "./tallies.ts"

const feeds = [...tallyFeeds, "eol", ...ExploitIndex.literals]

const shownProducts = 100

const idOf = ({ vendor, product }: ProductFilter): string => [vendor, product].filter(Boolean).join(":")

/** For each product that has support dates and one of these CPE names: whether all its releases have ended. */
const endsOfLife = Effect.fnUntraced(function* ({ vendor, product }: ProductFilter) {
  const lifecycleStore = yield* LifecycleStore
  const today = dayOf(yield* Clock.currentTimeMillis)
  const isMeant = (named: Product | undefined): boolean =>
    named !== undefined && named.vendor === vendor && named.product === (product ?? named.product)
  return (yield* lifecycleStore.products)
    .filter(({ cpes }) => cpes.map(productOfCpe).some(isMeant))
    .map((dated) => productStatus(dated, today) === "eol")
})

/** A count from a source that is not loaded is unknown, not zero. */
const trackRecord = Effect.fnUntraced(function* (typed: ProductFilter) {
  const productStore = yield* ProductStore
  const coverage = yield* cveCoverage
  const filter = yield* spellProduct(typed)
  const tally = yield* productStore.tally(filter)
  const { cves, critical, inKev, ransomware, withExploit, epss } = tally
  if (cves === 0) return yield* new NotFound({ detail: `No CVE names ${idOf(filter)}` })
  const record: ProductRecord = {
    cves,
    critical,
    highestEpss: epss ?? undefined,
    ...(hasAny(coverage, ["kev"]) && { exploited: inKev, ransomware }),
    ...(hasAny(coverage, ExploitIndex.literals) && { withExploit }),
  }
  return { filter, record, ended: yield* endsOfLife(filter), facts: factsOfTally(tally, coverage) }
})

const getVendor = Effect.fnUntraced(function* (typed: string) {
  const productStore = yield* ProductStore
  const { filter, record, ended, facts } = yield* trackRecord({ vendor: typed })
  const all = yield* productStore.products(filter)
  const risk = psPvs({ ...record, ...(ended.length > 0 && { endOfLifeProducts: ended.filter(Boolean).length }) })
  const deterministic = {
    identity: { vendor: idOf(filter) },
    ...facts,
    mapping: { ...facts.mapping, products: all.slice(0, shownProducts), product_count: all.length },
    service: { ps_pvs_score: risk?.score ?? null, absent_inputs: risk?.absent ?? [] },
  }
  return { id: idOf(filter), feeds, deterministic } satisfies Description
})

const getProduct = Effect.fnUntraced(function* (typed: string) {
  const named = productNamed(typed)
  if (named === undefined) return yield* invalidField("entity_id", "Expected vendor:product, such as apache:log4j")
  const { filter, record, ended, facts } = yield* trackRecord(named)
  const health = psPhs({ ...record, ...(ended.length > 0 && { endOfLife: ended.every(Boolean) }) })
  const deterministic = {
    identity: { vendor: filter.vendor ?? named.vendor, product: filter.product ?? named.product },
    ...facts,
    service: { ps_phs_score: health?.score ?? null, absent_inputs: health?.absent ?? [] },
  }
  return { id: idOf(filter), feeds, deterministic } satisfies Description
})

const suggestedProducts = 10

/** A product's name is enough while one vendor alone has it. */
const productIdOf = Effect.fnUntraced(function* ({ q, vendor, product = q }: SearchTerms) {
  if (product === undefined) return undefined
  if (vendor !== undefined) return `${vendor}:${product}`
  if (productNamed(product) !== undefined) return product
  const productStore = yield* ProductStore
  yield* cveCoverage
  const candidates = yield* productStore.products(yield* spellProduct({ product }))
  const [only, ...others] = candidates.filter((candidate) => candidate.vendor !== "").map(idOf)
  if (only === undefined) return yield* new NotFound({ detail: `No CVE names ${product}` })
  if (others.length === 0) return only
  const choices = [only, ...others].slice(0, suggestedProducts).join(", ")
  return yield* invalidField("vendor", `Expected a vendor, since several have this product: ${choices}`)
})

export const vendorEntity = exactEntity(["q", "vendor"], ({ q, vendor }) => Effect.succeed(vendor ?? q), getVendor)

export const productEntity = exactEntity(["q", "vendor", "product"], productIdOf, getProduct)

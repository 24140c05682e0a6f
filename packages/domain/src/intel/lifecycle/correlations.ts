import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, type PageRequest, pageFields } from "../../kernel/paging.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { requireSynced } from "../../sync/require-synced.ts"
import { CveIdInput, canonicalCveId } from "../cve/cve-id.ts"
import { CveStore } from "../cve/cve-store.ts"
import { eolPolicy, loadCatalogue, loadCveCoverage, loadProduct, notCorrelated, slugField } from "./catalogue.ts"
import { isCorrelatable } from "./correlate.ts"
import { isNonFixable } from "./exposure.ts"
import { type CorrelationFilter, LifecycleStore } from "./lifecycle-store.ts"
import { hasEnded } from "./product.ts"
import { productFields, toProductFields } from "./views.ts"

const Names = Schema.Array(Schema.String)

const CorrelationView = Schema.Struct({
  ...open({ cve_id: Schema.String, cvss: Schema.NullOr(Schema.Finite), in_kev: Schema.optionalKey(Schema.Boolean) }),
  ...productFields,
  ...open({
    matched_by: Names,
    non_fixable: Schema.NullOr(Schema.Boolean),
    unfixed_releases: Names,
    fixed_releases: Names,
    undetermined_releases: Names,
    eol_releases: Names,
  }),
}).annotate({ identifier: "EolCorrelation" })

type Filter = Omit<CorrelationFilter, "nonFixableOn"> & { readonly nonFixableOnly?: boolean | undefined }

const findCorrelations = Effect.fnUntraced(function* ({ nonFixableOnly, ...filter }: Filter, page: PageRequest) {
  const { products, today } = yield* loadCatalogue()
  const { correlated, kev } = yield* loadCveCoverage(today)
  if (!correlated) return yield* notCorrelated()
  const lifecycleStore = yield* LifecycleStore
  const nonFixableOn = nonFixableOnly ? today : undefined
  const { items, total } = yield* lifecycleStore.correlations({ ...filter, nonFixableOn }, page)
  const views = items.flatMap((item): ReadonlyArray<typeof CorrelationView.Type> => {
    const product = products.find(({ slug }) => slug === item.product)
    if (product === undefined) return []
    const ended = new Set(product.releases.filter((release) => hasEnded(release, today)).map(({ name }) => name))
    const touched = new Set([...item.unfixed, ...item.fixed, ...item.undetermined])
    return [
      {
        cve_id: item.cveId,
        cvss: item.cvss,
        ...(kev && { in_kev: item.inKev }),
        ...toProductFields(product),
        matched_by: item.matchedBy,
        non_fixable: isNonFixable(item, ended),
        unfixed_releases: item.unfixed,
        fixed_releases: item.fixed,
        undetermined_releases: item.undetermined,
        eol_releases: [...ended].filter((name) => touched.has(name)),
      },
    ]
  })
  return { items: views, total }
})

export const listEolCorrelations = useCase({
  name: "listEolCorrelations",
  summary: "List CVEs by product, with the releases that will never be fixed",
  policy: eolPolicy,
  input: Schema.Struct({
    non_fixable_only: Schema.optionalKey(Schema.Boolean),
    kev_only: Schema.optionalKey(Schema.Boolean),
    min_cvss: Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 10 }))),
    product_slug: Schema.optionalKey(slugField.product_slug),
    ...pageFields(),
  }),
  output: PageOf(CorrelationView),
  run: Effect.fnUntraced(function* ({ non_fixable_only, kev_only, min_cvss, product_slug, ...page }) {
    if (kev_only) yield* requireSynced("kev", "KEV data")
    const product = product_slug === undefined ? undefined : (yield* loadProduct(product_slug)).product
    if (product !== undefined && !isCorrelatable(product)) {
      return yield* new NotFound({ detail: `${product.label} has no CPE name or package by which to find its CVEs` })
    }
    const filter = { nonFixableOnly: non_fixable_only, kevOnly: kev_only, minCvss: min_cvss, product: product?.slug }
    return yield* findCorrelations(filter, page)
  }),
})

export const getCveEolStatus = useCase({
  name: "getCveEolStatus",
  summary: "Show whether a CVE affects releases whose support has ended",
  policy: eolPolicy,
  input: Schema.Struct({ cve_id: CveIdInput }),
  output: OpenStruct({
    cve_id: Schema.String,
    status: Schema.Literals(["non_fixable", "undetermined", "fixable", "untracked"]),
    products: Schema.Array(CorrelationView),
  }),
  run: Effect.fnUntraced(function* ({ cve_id }) {
    const cveId = canonicalCveId(cve_id)
    const { items: products } = yield* findCorrelations({ cveId }, { limit: 1000, offset: 0 })
    const answer = <const Status>(status: Status) => ({ cve_id: cveId, status, products })
    const verdicts = new Set(products.map(({ non_fixable }) => non_fixable))
    if (verdicts.has(true)) return answer("non_fixable")
    if (verdicts.has(null)) return answer("undetermined")
    if (verdicts.has(false)) return answer("fixable")
    const cveStore = yield* CveStore
    const [cve] = yield* cveStore.find([cveId])
    return cve === undefined ? yield* new NotFound({ detail: `${cveId} was not found` }) : answer("untracked")
  }),
})

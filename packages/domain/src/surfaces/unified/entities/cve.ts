import { Effect } from "effect"
import type { Cve } from "../../../intel/cve/cve.ts"
import { hasSource, requireSource } from "../../../intel/cve/cve-access.ts"
import { canonicalCveId } from "../../../intel/cve/cve-id.ts"
import { findCves } from "../../../intel/cve/list-cves.ts"
import { CveSearch } from "../../../intel/cve/search/cve-search.ts"
import { textQueryOf } from "../../../intel/cve/search/search-input.ts"
import { findExploitation } from "../../../intel/exploitation/exploitation.ts"
import { evidenceSources } from "../../../intel/exploitation/loaded.ts"
import { spellProduct } from "../../../intel/products/product-spelling.ts"
import { ProductStore } from "../../../intel/products/product-store.ts"
import { psHpViewer } from "../../../intel/scoring/ps-hp-view.ts"
import { invalidField, NotFound } from "../../../kernel/errors.ts"
import type { PageRequest } from "../../../kernel/paging.ts"
import { isCveId } from "../../../packages/advisories/finding.ts"
import { severityClass } from "../classes.ts"
import type { Description, SearchTerms } from "../entity.ts"

const describe = Effect.fnUntraced(function* (cves: ReadonlyArray<Cve>) {
  const productStore = yield* ProductStore
  const ids = cves.map(({ id }) => id)
  const exploitation = yield* findExploitation(ids)
  const cpes = yield* productStore.cpesOf(ids)
  const toPsHp = yield* psHpViewer(cves)
  const hasKev = yield* hasSource("kev")
  return cves.map((cve, index): Description => {
    const { id, description, published, modified, status, severity } = cve
    const psHp = toPsHp(cve)
    return {
      id,
      feeds: ["nvd", "cvelist", ...evidenceSources],
      deterministic: {
        identity: { cve_id: id, description, published, modified, status },
        scoring: {
          cvss: cve.cvss,
          cvss_vector: cve.cvssVector,
          cvss_version: cve.cvssVersion,
          epss: cve.epss,
          epss_percentile: cve.epssPercentile,
          ps_hp_score: psHp?.score ?? null,
          ps_hp_tier: psHp?.tier ?? null,
        },
        classification: { severity, severity_class: severityClass(severity), cwe_ids: cve.cweIds },
        exploitation: {
          kev_listed: hasKev ? cve.kevAddedOn !== null : null,
          kev_added_at: cve.kevAddedOn,
          exploitation_tier: exploitation[index]?.tier ?? null,
        },
        mapping: { products: cve.products, cpe_uris: cpes.get(id) ?? [] },
      },
    }
  })
})

export const cveEntity = {
  get: Effect.fnUntraced(function* (typed: string) {
    const id = canonicalCveId(typed)
    if (!isCveId(id)) return yield* invalidField("entity_id", "Expected a CVE id such as CVE-2021-44228")
    const [found] = yield* describe(yield* findCves([id]))
    if (found !== undefined) return found
    yield* requireSource("nvd")
    return yield* new NotFound({ detail: `${id} was not found` })
  }),

  terms: ["q", "vendor", "product"] as const,

  search: Effect.fnUntraced(function* ({ q, vendor, product }: SearchTerms, page: PageRequest) {
    const cveSearch = yield* CveSearch
    yield* requireSource("nvd")
    const filters = yield* spellProduct({ vendor, product })
    const query = { ...page, text: textQueryOf(q), filters, order: "year:desc" } as const
    const { ids, total, totalCapped } = yield* cveSearch.search(query)
    return { items: yield* describe(yield* findCves(ids)), total, totalCapped }
  }),
}

import { Effect } from "effect"
import type { Cve } from "../../cve/cve.ts"
import { hasSource, requireSource } from "../../cve/cve-access.ts"
import { canonicalCveId } from "../../cve/cve-id.ts"
import { CveSearch } from "../../cve/cve-search.ts"
import { findCves } from "../../cve/list-cves.ts"
import { textQueryOf } from "../../cve/search-input.ts"
import { invalidField, NotFound } from "../../errors.ts"
import { findExploitation } from "../../exploitation/exploitation.ts"
import { evidenceSources } from "../../exploitation/loaded.ts"
import { isCveId } from "../../packages/finding.ts"
import type { PageRequest } from "../../paging.ts"
import { psHpViewer } from "../../scoring/ps-hp-view.ts"
import { severityClass } from "../classes.ts"
import type { Description, Terms } from "../entity.ts"
import { spellProduct } from "../product-spelling.ts"
import { ProductStore } from "../product-store.ts"

const describe = Effect.fnUntraced(function* (cves: ReadonlyArray<Cve>) {
  const ids = cves.map(({ id }) => id)
  const exploitation = yield* findExploitation(ids)
  const cpes = yield* (yield* ProductStore).cpesOf(ids)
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

  search: Effect.fnUntraced(function* ({ q, vendor, product }: Terms, page: PageRequest) {
    yield* requireSource("nvd")
    const filters = yield* spellProduct({ vendor, product })
    const query = { ...page, text: textQueryOf(q), filters, order: "year:desc" } as const
    const { ids, total, totalCapped } = yield* (yield* CveSearch).search(query)
    return { items: yield* describe(yield* findCves(ids)), total, totalCapped }
  }),
}

import { Effect } from "effect"
import { cweNumberOf } from "../../../intel/weakness/catalogues.ts"
import { catalogueFields } from "../../../intel/weakness/cwe-row.ts"
import { figuresOf } from "../../../intel/weakness/cwe-statistics-view.ts"
import { notLoaded } from "../../../intel/weakness/loaded.ts"
import { taxonomyOf } from "../../../intel/weakness/taxonomy.ts"
import { WeaknessStore } from "../../../intel/weakness/weakness-store.ts"
import { invalidField, NotFound } from "../../../kernel/errors.ts"
import { type PageRequest, pageOf } from "../../../kernel/paging.ts"
import type { Description, SearchTerms } from "../entity.ts"
import type { Viewer } from "../subject.ts"

const openCatalogue = Effect.fnUntraced(function* ({ caller }: Viewer) {
  const store = yield* WeaknessStore
  const index = yield* store.cweIndex
  if (index === undefined) return yield* notLoaded(caller, "The CWE catalogue", "cwe")
  const statistics = yield* store.read("statistics")

  const describe = (cwe: string): Description => {
    const { name, description, status, abstraction, owasp_category, cwe_top25_rank } = catalogueFields(index, cwe)
    const { threat_class, impact } = taxonomyOf(index, cwe)
    return {
      id: `CWE-${cwe}`,
      feeds: ["cwe", "nvd", "kev"],
      deterministic: {
        identity: { cwe_id: `CWE-${cwe}`, name, description, status },
        scoring: {},
        classification: { abstraction, owasp_category, cwe_top25_rank, threat_class, impact },
        exploitation: { kev_count: statistics?.loaded.includes("kev") ? figuresOf(statistics, cwe).kev : null },
      },
    }
  }
  return { index, describe }
})

export const cweEntity = {
  get: Effect.fnUntraced(function* (typed: string, viewer: Viewer) {
    const cwe = cweNumberOf(typed)
    if (cwe === undefined) return yield* invalidField("entity_id", "Expected a CWE id such as CWE-79")
    const { index, describe } = yield* openCatalogue(viewer)
    return index.entry(cwe) === undefined ? yield* new NotFound({ detail: `CWE-${cwe} was not found` }) : describe(cwe)
  }),

  terms: ["q"] as const,

  search: Effect.fnUntraced(function* ({ q = "" }: SearchTerms, page: PageRequest, viewer: Viewer) {
    const { index, describe } = yield* openCatalogue(viewer)
    const cwe = cweNumberOf(q)
    const matching =
      cwe === undefined
        ? index.catalogue.weaknesses.filter(({ name, otherNames = [] }) =>
            [name, ...otherNames].some((text) => text.toLowerCase().includes(q.toLowerCase())),
          )
        : [index.entry(cwe)].filter((entry) => entry !== undefined)
    const { items, total } = pageOf(
      matching.map(({ id }) => id).sort((a, b) => Number(a) - Number(b)),
      page,
    )
    return { items: items.map(describe), total }
  }),
}

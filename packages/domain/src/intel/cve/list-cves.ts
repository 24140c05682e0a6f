import { Effect, Predicate, Schema } from "effect"
import type { Caller } from "../../kernel/access/caller.ts"
import { limitsOf } from "../../kernel/metering/limits.ts"
import type { PageRequest } from "../../kernel/paging.ts"
import { extended, open } from "../../kernel/shaping/visibility.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { requireSource } from "./cve-access.ts"
import { CveStore } from "./cve-store.ts"
import { CveView, cveViewer } from "./cve-view.ts"
import { type CveQuery, CveSearch } from "./search/cve-search.ts"

export const CvePage = Schema.Struct({
  ...open({
    total: Schema.Int,
    total_capped: Schema.Boolean,
    limit: Schema.Int,
    offset: Schema.Int,
    items: Schema.Array(CveView),
  }),
  ...extended({ sample_data: Schema.Literal(true) }),
}).annotate({ identifier: "CvePage" })

/** A page larger than the caller's tier allows is cut to size, and the reply's `limit` says so. */
export const allowedPage = ({ limit, offset }: PageRequest, caller: Caller): Effect.Effect<PageRequest> =>
  Effect.map(limitsOf(caller), ({ pageSize }) => ({ limit: Math.min(limit, pageSize), offset }))

export const findCves = (ids: ReadonlyArray<string>) =>
  CveStore.use((store) => Effect.map(store.find(ids), (cves) => cves.filter(Predicate.isNotUndefined)))

/** One page of a search, at the size asked for. */
export const listCves = Effect.fnUntraced(function* (query: CveQuery) {
  const cveSearch = yield* CveSearch
  const coverageLookup = yield* CoverageLookup
  yield* requireSource("nvd")
  if (query.filters.kevOnly) yield* requireSource("kev")
  if (query.filters.epssMin !== undefined) yield* requireSource("epss")
  const { ids, total, totalCapped } = yield* cveSearch.search(query)
  const cves = yield* findCves(ids)
  const items = cves.map(yield* cveViewer(cves))
  const { sample } = yield* coverageLookup.coverage
  const { limit, offset } = query
  return { total, total_capped: totalCapped, limit, offset, items, ...(sample && { sample_data: sample }) }
})

import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { type PageRequest, pageFields } from "../../kernel/paging.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import type { KevEntry } from "./cve.ts"
import { cveReaders, requireSource } from "./cve-access.ts"
import { CveView, cveViewer } from "./cve-view.ts"
import { allowedPage, findCves } from "./list-cves.ts"
import { CveSearch } from "./search/cve-search.ts"

const KevFacts = Schema.Struct({
  ...open({ name: Schema.String, due_at: Schema.NullOr(Schema.String) }),
  ...visibleFrom("registered", {
    vendor: Schema.String,
    product: Schema.String,
    required_action: Schema.String,
    ransomware: Schema.Boolean,
  }),
})

const toKevFacts = ({ name, dueOn, vendor, product, requiredAction, ransomware }: KevEntry): typeof KevFacts.Type => ({
  name,
  due_at: dueOn,
  vendor,
  product,
  required_action: requiredAction,
  ransomware,
})

const KevCve = Schema.Struct({ ...CveView.fields, ...open({ kev: KevFacts }) }).annotate({ identifier: "KevCve" })

/** One page of the catalogue, at the size asked for. */
const kevPage = Effect.fnUntraced(function* (page: PageRequest) {
  const cveSearch = yield* CveSearch
  yield* requireSource("kev")
  const { items: entries, total } = yield* cveSearch.kev(page)
  const cves = yield* findCves(entries.map(({ cveId }) => cveId))
  const toView = yield* cveViewer(cves)
  const facts = new Map(entries.map((entry) => [entry.cveId, toKevFacts(entry)]))
  const items = cves.flatMap((cve) => {
    const kev = facts.get(cve.id)
    return kev === undefined ? [] : [{ ...toView(cve), kev }]
  })
  return { total, ...page, items }
})

/** A page of CISA's Known Exploited Vulnerabilities catalogue. */
export const listKev = useCase({
  name: "listKev",
  summary: "List CISA's known exploited vulnerabilities, latest additions first",
  policy: { accepts: cveReaders, quota: { meter: "search", flag: "enable_cve_search_gating_v2" } },
  input: Schema.Struct(pageFields(20)),
  output: OpenStruct({
    total: Schema.Int,
    limit: Schema.Int,
    offset: Schema.Int,
    items: Schema.Array(KevCve),
  }).annotate({ identifier: "KevPage" }),
  run: (page, { caller }) => Effect.flatMap(allowedPage(page, caller), kevPage),
})

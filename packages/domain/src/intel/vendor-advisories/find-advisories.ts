import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Refused, Unavailable } from "../../kernel/errors.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { CveIdInput, canonicalCveId } from "../cve/cve-id.ts"
import { AdvisedFlaw, AdvisoryHeader, AdvisorySource, isAdvisoryId, VendorAdvisoryStore } from "./vendor-advisory.ts"

const policy = internalPolicy("enable_adv_fetch")

const mostInMonth = 500

/** A list says which sources it rests on, since one that is missing may well know of a patch. */
const loadedSources = Effect.fnUntraced(function* (wanted: ReadonlyArray<AdvisorySource> = AdvisorySource.literals) {
  const coverageLookup = yield* CoverageLookup
  const { syncedAt } = yield* coverageLookup.coverage
  const loaded = wanted.filter((source) => syncedAt.has(source))
  if (loaded.length > 0) return loaded
  return yield* new Unavailable({ detail: `Vendor advisories are not loaded yet. Run \`glacis sync ${wanted[0]}\`.` })
})

const listOf = <Item extends Schema.Top>(item: Item) =>
  open({ sources: Schema.Array(AdvisorySource), total: Schema.Int, items: Schema.Array(item) })

export const listAdvisoryPatches = useCase({
  name: "listAdvisoryPatches",
  summary: "List what vendors' advisories say about a CVE, with their patches",
  policy,
  input: Schema.Struct({ cve_id: CveIdInput }),
  output: Schema.Struct({
    ...open({ cve_id: Schema.String }),
    ...listOf(Schema.Struct({ ...AdvisoryHeader.fields, ...AdvisedFlaw.fields })),
  }),
  run: Effect.fnUntraced(function* (input) {
    const vendorAdvisoryStore = yield* VendorAdvisoryStore
    const [cve_id, sources] = [canonicalCveId(input.cve_id), yield* loadedSources()]
    const advisories = yield* vendorAdvisoryStore.about(cve_id)
    const items = advisories.flatMap(({ header, flaws }) => flaws.map((flaw) => ({ ...header, ...flaw })))
    return { cve_id, sources, total: items.length, items }
  }),
})

export const getVendorAdvisory = useCase({
  name: "getVendorAdvisory",
  summary: "Show one vendor advisory",
  policy,
  input: Schema.Struct({
    advisory_id: Text(300).check(
      Schema.makeFilter((id: string) => isAdvisoryId(canonicalCveId(id)) || "Expected an id such as ICSA-24-102-04"),
    ),
  }),
  output: Schema.Struct({ ...AdvisoryHeader.fields, ...open({ vulnerabilities: Schema.Array(AdvisedFlaw) }) }),
  run: Effect.fnUntraced(function* ({ advisory_id }) {
    const vendorAdvisoryStore = yield* VendorAdvisoryStore
    const [id, sources] = [canonicalCveId(advisory_id), yield* loadedSources()]
    const advisory = yield* vendorAdvisoryStore.find(id)
    if (advisory !== undefined) return { ...advisory.header, vulnerabilities: advisory.flaws }
    return yield* new NotFound({ detail: `${id} was not found in ${sources.join(" or ")}` })
  }),
})

export const listPatchMonth = useCase({
  name: "listPatchMonth",
  summary: "List the vendor advisories of one month",
  policy,
  input: Schema.Struct({
    patch_month: Schema.String.check(
      Schema.makeFilter((text: string) => /^\d{4}-(0[1-9]|1[0-2])$/.test(text) || "Expected a month such as 2024-03"),
    ),
    source: Schema.optionalKey(AdvisorySource),
  }),
  output: Schema.Struct({ ...open({ patch_month: Schema.String }), ...listOf(AdvisoryHeader) }),
  run: Effect.fnUntraced(function* ({ patch_month, source }) {
    const vendorAdvisoryStore = yield* VendorAdvisoryStore
    const sources = yield* loadedSources(source && [source])
    const items = yield* vendorAdvisoryStore.ofMonth(patch_month, source, mostInMonth + 1)
    if (items.length <= mostInMonth) return { patch_month, sources, total: items.length, items }
    const advice = source === undefined ? "Name one source, or ask by CVE." : "Ask by CVE."
    return yield* new Refused({ detail: `${patch_month} has more than ${mostInMonth} advisories. ${advice}` })
  }),
})

import { Effect, Schema } from "effect"
import { useCase } from "../../../kernel/access/use-case.ts"
import { isDay } from "../../../kernel/days.ts"
import { invalidField, NotImplemented } from "../../../kernel/errors.ts"
import { intBetween, pageFields } from "../../../kernel/paging.ts"
import { OpenStruct, open, visibleFrom } from "../../../kernel/shaping/visibility.ts"
import { compareText, Text } from "../../../kernel/text.ts"
import { Severity } from "../../../packages/advisories/severity.ts"
import { requireSynced } from "../../../sync/require-synced.ts"
import { cveReaders } from "../cve-access.ts"
import { type AttributedCve, CveListStore } from "../cve-list-store.ts"
import type { Attribution } from "./ai-attribution.ts"
import { Program, Provider } from "./ai-names.ts"

const tokensOf = (lists: ReadonlyArray<string> = []): ReadonlyArray<string> =>
  lists.flatMap((list) => list.toLowerCase().match(/[^,\s]+/g) ?? [])

/** A list, each of whose items may hold several tokens between commas. */
const Tokens = (known: ReadonlyArray<string>) =>
  Schema.Array(Text(200))
    .check(
      Schema.isMaxLength(20),
      Schema.makeFilter(
        (lists: ReadonlyArray<string>) =>
          tokensOf(lists).every((token) => known.includes(token)) || `Expected some of ${known.join(", ")}`,
      ),
    )
    .annotate({ description: `Some of ${known.join(", ")}, separated by commas` })

const isDate = (text: string): boolean => isDay(text.replace(/T.*/, "")) && Date.parse(text) >= 0

const Query = Schema.Struct({
  provider: Schema.optionalKey(Tokens(Provider.literals)),
  program: Schema.optionalKey(Tokens(Program.literals)),
  min_confidence_tier: Schema.optionalKey(intBetween(1, 3)),
  min_cvss: Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 10 }))),
  since: Schema.optionalKey(
    Text(40).check(Schema.makeFilter((text: string) => isDate(text) || "Expected a date such as 2025-07-01")),
  ),
  cursor: Schema.optionalKey(Text(60)),
  limit: pageFields().limit,
})

const Item = Schema.Struct({
  ...open({
    cve_id: Schema.String,
    description: Schema.String,
    cvss: Schema.NullOr(Schema.Finite),
    severity: Schema.NullOr(Severity),
    discovered_date: Schema.NullOr(Schema.String),
    provider: Provider,
    program: Schema.NullOr(Program),
    providers: Schema.Array(Provider),
  }),
  ...visibleFrom("pro", {
    confidence_tier: Schema.Int,
    credit_text: Schema.String,
    collaboration_chain: Schema.Array(Schema.String),
  }),
  ...visibleFrom("enterprise", { confidence_score: Schema.Finite }),
}).annotate({ identifier: "AiAttributedCve" })
type Item = typeof Item.Type

const toItem = (cve: AttributedCve, attribution: Attribution): Item => ({
  cve_id: cve.id,
  description: cve.description,
  cvss: cve.cvss,
  severity: cve.severity,
  discovered_date: cve.discoveredOn,
  provider: attribution.provider,
  program: attribution.program,
  providers: cve.attributions.map(({ provider }) => provider),
  confidence_tier: attribution.tier,
  credit_text: attribution.credit,
  collaboration_chain: attribution.chain,
  confidence_score: attribution.score,
})

/** An item's place in the order, so that a page goes on from there whatever has been added since. */
const cursorOf = ({ discovered_date, cve_id }: Item): string => `${discovered_date ?? "0000-00-00"}_${cve_id}`

const select = (cves: ReadonlyArray<AttributedCve>, query: typeof Query.Type): ReadonlyArray<Item> => {
  const [providers, programs] = [tokensOf(query.provider), tokensOf(query.program)]
  const fits = ({ provider, program, tier }: Attribution): boolean =>
    (providers.length === 0 || providers.includes(provider)) &&
    (programs.length === 0 || programs.includes(program ?? "")) &&
    tier >= (query.min_confidence_tier ?? 1)
  return cves
    .filter(({ cvss }) => query.min_cvss === undefined || (cvss !== null && cvss >= query.min_cvss))
    .filter(({ discoveredOn }) => (discoveredOn ?? "") >= (query.since?.slice(0, 10) ?? ""))
    .flatMap((cve) => {
      const strongest = cve.attributions.find(fits)
      return strongest === undefined ? [] : toItem(cve, strongest)
    })
    .sort((a, b) => compareText(cursorOf(b), cursorOf(a)))
}

const access = { flags: ["enable_frontier_model_cve_intel"], accepts: cveReaders } as const

export const listAiAttributedCves = useCase({
  name: "listAiAttributedCves",
  summary: "List the CVEs that are credited to an AI system or its maker, newest first",
  policy: { ...access, quota: { meter: "search" } },
  input: Query,
  output: OpenStruct({ items: Schema.Array(Item), total: Schema.Int, next_cursor: Schema.NullOr(Schema.String) }),
  run: Effect.fnUntraced(function* (query) {
    const { cursor, limit } = query
    if (cursor && !/^\d{4}-\d\d-\d\d_CVE-\d+-\d+$/.test(cursor)) {
      return yield* invalidField("cursor", "Expected the next_cursor of an earlier page")
    }
    const cveListStore = yield* CveListStore
    yield* requireSynced("cvelist", "The CVE List")
    const all = select(yield* cveListStore.attributed, query)
    const rest = cursor ? all.filter((item) => cursorOf(item) < cursor) : all
    const last = rest.length > limit ? rest[limit - 1] : undefined
    return { items: rest.slice(0, limit), total: all.length, next_cursor: last === undefined ? null : cursorOf(last) }
  }),
})

export const exportAiAttributedCves = useCase({
  name: "exportAiAttributedCves",
  summary: "Answer 501: the list of AI-attributed CVEs has no CSV form",
  policy: access,
  input: Schema.Struct({}),
  output: OpenStruct({}),
  run: () => new NotImplemented({ detail: "There is no CSV form of this list. Use /api/v1/ai-attributed-model-cves." }),
})

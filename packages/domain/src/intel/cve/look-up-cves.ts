import { Effect, Schema } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { type Call, useCase } from "../../kernel/access/use-case.ts"
import { invalidField, TooLarge } from "../../kernel/errors.ts"
import { limitsOf } from "../../kernel/metering/limits.ts"
import { extended, open } from "../../kernel/shaping/visibility.ts"
import { compareText, plural, Text } from "../../kernel/text.ts"
import { isCveId } from "../../packages/advisories/finding.ts"
import { cveReaders, requireSource } from "./cve-access.ts"
import { CveDetail, detailsOf } from "./cve-detail.ts"
import { canonicalCveId } from "./cve-id.ts"
import { findCves } from "./list-cves.ts"

const CveBatch = Schema.Struct({
  ...open({
    total: Schema.Int,
    found: Schema.Int,
    not_found: Schema.Array(Schema.String),
    items: Schema.Array(CveDetail),
  }),
  ...extended({ malformed: Schema.Array(Schema.String) }),
}).annotate({ identifier: "CveBatch" })

const batchOf = Effect.fnUntraced(function* (texts: ReadonlyArray<string>, flags: Flags) {
  const ids = texts.filter(isCveId)
  if (ids.length === 0) return yield* invalidField("cve_ids", "Expected at least one CVE id such as CVE-2021-44228")
  const items = yield* detailsOf(yield* findCves(ids), flags)
  const found = new Set(items.map(({ cve_id }) => cve_id))
  const missing = ids.filter((id) => !found.has(id))
  if (missing.length > 0) yield* requireSource("nvd")
  const malformed = texts.filter((text) => !isCveId(text))
  return { total: ids.length, found: items.length, not_found: missing, items, malformed }
})

const boundedBatchOf = Effect.fnUntraced(function* (typed: ReadonlyArray<string>, { caller, flags }: Call) {
  const texts = [...new Set(typed.map(canonicalCveId))].sort(compareText)
  const { batchSize } = yield* limitsOf(caller)
  if (batchSize !== null && texts.length > batchSize) {
    return yield* new TooLarge({ detail: `Your tier allows ${plural(batchSize, "id")} in a batch` })
  }
  return yield* batchOf(texts, flags)
})

export const cveIdsField = (most: number) => ({
  cve_ids: Schema.Array(Text(100)).check(Schema.isMinLength(1), Schema.isMaxLength(most)),
})

/** Several CVEs by their ids, in one call. */
export const lookUpCves = useCase({
  name: "lookUpCves",
  summary: "Look up many CVEs at once",
  policy: { flags: ["enable_cve_batch_lookup"], accepts: cveReaders, usage: ["batch_lookups"] },
  input: Schema.Struct(cveIdsField(1000)),
  output: CveBatch,
  run: ({ cve_ids }, call) => boundedBatchOf(cve_ids, call),
})

export const lookUpCvesInOrder = useCase({
  name: "lookUpCvesInOrder",
  summary: "Look up many CVEs at once: one entry for each id, in their order, and null for one that is not found",
  policy: lookUpCves.policy,
  input: lookUpCves.input,
  output: Schema.Array(Schema.NullOr(CveDetail)),
  run: Effect.fnUntraced(function* ({ cve_ids }, call) {
    const { items } = yield* boundedBatchOf(cve_ids, call)
    const byId = new Map(items.map((cve) => [cve.cve_id, cve]))
    return cve_ids.map((id) => byId.get(canonicalCveId(id)) ?? null)
  }),
})

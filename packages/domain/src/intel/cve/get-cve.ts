import { Effect, Predicate, Schema } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { cveReaders, requireSource } from "./cve-access.ts"
import { CveDetail, detailsOf } from "./cve-detail.ts"
import { CveIdInput, canonicalCveId } from "./cve-id.ts"
import { CveStore } from "./cve-store.ts"
import { CveDetailCache } from "./detail-cache.ts"

const assemble = Effect.fnUntraced(function* (id: string, flags: Flags) {
  const cveStore = yield* CveStore
  const found = yield* cveStore.find([id])
  const [detail] = yield* detailsOf(found.filter(Predicate.isNotUndefined), flags)
  if (detail !== undefined) return detail
  const coverageLookup = yield* CoverageLookup
  yield* requireSource("nvd")
  const { sample } = yield* coverageLookup.coverage
  return yield* new NotFound({
    detail: sample ? `${id} is not in the sample data. Run \`glacis sync\`.` : `${id} was not found`,
  })
})

/** One CVE, with as much as the caller's tier may see. */
export const getCve = useCase({
  name: "getCve",
  summary: "Look up one CVE",
  policy: { accepts: cveReaders },
  input: Schema.Struct({ cve_id: CveIdInput }),
  output: CveDetail,
  run: Effect.fnUntraced(function* ({ cve_id }, { flags }) {
    const id = canonicalCveId(cve_id)
    const cached = yield* CveDetailCache
    return yield* cached(id, flags, assemble(id, flags))
  }),
})

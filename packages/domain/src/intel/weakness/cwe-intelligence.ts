import { Effect, Function as Functions, Schema } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Instant, Text } from "../../kernel/text.ts"
import { cveReaders } from "../cve/cve-access.ts"
import { cweNumberOf } from "./catalogues.ts"
import { CweRow, toCweRow, withCatalogue } from "./cwe-row.ts"
import { type Analysis, analysisOver } from "./loaded.ts"
import { type AccessMode, accessModeOf, analysisAudience } from "./shaping.ts"

const Scope = Schema.Literals(["observed", "catalog"])

export const CweTable = OpenStruct({
  schema_version: Schema.Literals(["cwe-intel-v1", "cwe-intel-v2"]),
  source_provenance: Schema.Array(OpenStruct({ name: Schema.String, generated_at: Schema.NullOr(Instant) })),
  cwes: Schema.Record(Schema.String, CweRow),
  total_unique_cwes: Schema.Int,
  dropped_keys: Schema.Int,
})

const buildTable = (
  analysis: Analysis,
  scope: typeof Scope.Type,
  mode: AccessMode,
  flags: Flags,
): typeof CweTable.Type => {
  const { generatedAt, loaded, byCwe, droppedKeys } = analysis.statistics
  const { date, weaknesses } = analysis.index.catalogue
  const hasCatalogue = flags.has(withCatalogue)
  const unobserved = hasCatalogue && scope === "catalog" ? weaknesses.map(({ id }) => id) : []
  const cwes = new Set([...Object.keys(byCwe), ...unobserved])
  const provenance = {
    cwe_analysis: generatedAt,
    kev_cwe: loaded.includes("kev") ? generatedAt : null,
    owasp: date,
    cwe_master: date,
    ...(hasCatalogue && { cwe_catalog: date, cwe_statistics: generatedAt }),
  }
  return {
    schema_version: hasCatalogue ? "cwe-intel-v2" : "cwe-intel-v1",
    source_provenance: Object.entries(provenance).map(([name, generated_at]) => ({ name, generated_at })),
    cwes: Object.fromEntries([...cwes].map((cwe) => [cwe, toCweRow(analysis, cwe, mode, flags)])),
    total_unique_cwes: cwes.size,
    dropped_keys: droppedKeys,
  }
}

const tablesOf = Functions.memoize((_: Analysis) => new Map<string, typeof CweTable.Type>())

/** Built once for each sync, scope, mode and setting of the flags that it reads. */
export const toCweTable: typeof buildTable = (analysis, scope, mode, flags) => {
  const tables = tablesOf(analysis)
  const key = [scope, mode, flags.has(withCatalogue), flags.has("enable_extended_fields")].join()
  const table = tables.get(key) ?? buildTable(analysis, scope, mode, flags)
  tables.set(key, table)
  return table
}

export const getCweIntelligence = useCase({
  name: "getCweIntelligence",
  summary: "Show the merged table of weaknesses",
  policy: { accepts: cveReaders, flags: ["enable_cwe_intelligence_endpoint"] },
  input: Schema.Struct({ scope: Schema.optionalKey(Scope) }),
  output: CweTable,
  audience: analysisAudience,
  run: ({ scope = "observed" }, call) =>
    Effect.map(analysisOver(call.caller, "nvd"), (analysis) =>
      toCweTable(analysis, scope, accessModeOf(analysisAudience(call)), call.flags),
    ),
})

export const getCwe = useCase({
  name: "getCwe",
  summary: "Look up one weakness, as 79 or CWE-79",
  policy: { accepts: cveReaders, flags: ["enable_cwe_intelligence_endpoint", withCatalogue] },
  input: Schema.Struct({ cwe_id: Text(100) }),
  output: Schema.Struct({ ...open({ id: Schema.String }), ...CweRow.fields }),
  audience: analysisAudience,
  run: Effect.fnUntraced(function* ({ cwe_id }, call) {
    const cwe = cweNumberOf(cwe_id)
    if (cwe === undefined) return yield* new NotFound({ detail: "Expected a CWE id such as CWE-79" })
    const analysis = yield* analysisOver(call.caller, "nvd")
    if (analysis.index.weakness(cwe) === undefined && analysis.statistics.byCwe[cwe] === undefined) {
      return yield* new NotFound({ detail: `CWE-${cwe} was not found` })
    }
    return { id: `CWE-${cwe}`, ...toCweRow(analysis, cwe, accessModeOf(analysisAudience(call)), call.flags) }
  }),
})

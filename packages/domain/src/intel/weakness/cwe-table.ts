import { Schema } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { memoised } from "../../kernel/memoised.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { Analysis } from "./analysis/analysis.ts"
import { CweRow, toCweRow, withCatalogue } from "./cwe-row.ts"
import type { AccessMode } from "./shaping.ts"

export const Scope = Schema.Literals(["observed", "catalog"])

export const CweTable = OpenStruct({
  schema_version: Schema.Literals(["cwe-intel-v1", "cwe-intel-v2"]),
  source_provenance: Schema.Array(OpenStruct({ name: Schema.String, generated_at: Schema.NullOr(Instant) })),
  cwes: Schema.Record(Schema.String, CweRow),
  total_unique_cwes: Schema.Int,
  dropped_keys: Schema.Int,
})

interface TableRequest {
  readonly scope: typeof Scope.Type
  readonly mode: AccessMode
  readonly flags: Flags
}

const buildTable = (analysis: Analysis, { scope, mode, flags }: TableRequest): typeof CweTable.Type => {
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

/** All that a table depends on, beside its analysis. */
const variantOf = ({ scope, mode, flags }: TableRequest): string =>
  [scope, mode, flags.has(withCatalogue), flags.has("enable_extended_fields")].join()

/** Each variant has a thousand rows, and is built once. */
export const tablesOf = (analysis: Analysis): ((request: TableRequest) => typeof CweTable.Type) =>
  memoised(32, (request: TableRequest) => buildTable(analysis, request), variantOf)

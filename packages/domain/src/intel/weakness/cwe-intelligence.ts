import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { cveReaders } from "../cve/cve-access.ts"
import { cweNumberOf } from "./catalogues.ts"
import { CweRow, toCweRow, withCatalogue } from "./cwe-row.ts"
import { CweTable, Scope } from "./cwe-table.ts"
import { analysisOver } from "./loaded.ts"
import { accessModeOf, analysisAudience } from "./shaping.ts"

export const getCweIntelligence = useCase({
  name: "getCweIntelligence",
  summary: "Show the merged table of weaknesses",
  policy: { accepts: cveReaders, flags: ["enable_cwe_intelligence_endpoint"] },
  input: Schema.Struct({ scope: Schema.optionalKey(Scope) }),
  output: CweTable,
  audience: analysisAudience,
  run: ({ scope = "observed" }, call) =>
    Effect.map(analysisOver(call.caller, "nvd"), ({ table }) =>
      table({ scope, mode: accessModeOf(analysisAudience(call)), flags: call.flags }),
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

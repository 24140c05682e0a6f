import { expect, it } from "vitest"
import { rootCauseOf } from "./root-cause.ts"

it.each([
  [["CWE-502", "CWE-20"], "DESERIALIZATION", "cwe_primary"],
  [["CWE-264", "CWE-22", "CWE-79"], "PATH_TRAVERSAL", "cwe_secondary"],
  [["CWE-506"], "SUPPLY_CHAIN_INTEGRITY", "cwe_primary"],
  [["CWE-693", "CWE-999999"], "UNKNOWN", "unmapped"],
  [[], "UNKNOWN", "unmapped"],
])("takes %j for %s", (cweIds, name, derivation) => {
  expect(rootCauseOf(cweIds)).toEqual({ class: name, cwe_ids: cweIds, derivation })
})

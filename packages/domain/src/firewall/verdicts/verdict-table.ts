import { Predicate, Schema, Struct } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { EvaluationResult } from "../../policy/evaluation-result.ts"
import type { PackageRequest } from "../../policy/facts/facts.ts"
import { TrustContext } from "../../policy/trust-context.ts"

/** Most packages of a project get one and the same verdict, so a table holds each verdict once, and a row a package. */

const Verdict = Schema.Struct(
  Struct.omit(EvaluationResult.fields, ["package", "version", "ecosystem", "package_age_hours", "trust_context"]),
)
type Verdict = typeof Verdict.Type

export const Verdicts = Schema.Array(Verdict)

export const Row = OpenStruct({
  verdict: Schema.Int.annotate({ description: "A place in `verdicts`" }),
  package_age_hours: Schema.optionalKey(Schema.Finite),
  trust_context: Schema.optionalKey(TrustContext),
})
type Row = typeof Row.Type

export interface VerdictTable {
  readonly verdicts: ReadonlyArray<Verdict>
  /** In the order asked. */
  readonly packages: ReadonlyArray<Row>
}

export const tableWriter = (): { readonly table: VerdictTable; readonly add: (result: EvaluationResult) => void } => {
  const verdicts: Array<Verdict> = []
  const packages: Array<Row> = []
  const places = new Map<string, number>()
  const add = (result: EvaluationResult): void => {
    const {
      package: _name,
      version: _version,
      ecosystem: _ecosystem,
      package_age_hours,
      trust_context,
      ...rest
    } = result
    const key = JSON.stringify(rest)
    const verdict = places.get(key) ?? verdicts.push(rest) - 1
    places.set(key, verdict)
    packages.push({
      verdict,
      ...(package_age_hours !== null && { package_age_hours }),
      ...(Object.keys(trust_context).length > 0 && { trust_context }),
    })
  }
  return { table: { verdicts, packages }, add }
}

const isScalar = (value: unknown): boolean => typeof value !== "object"

/** Checks by hand what `Row` says, since a schema takes several times as long as parsing the rows did. */
export const isRowOf =
  (verdicts: number) =>
  (row: unknown): row is Row =>
    Predicate.isObject(row) &&
    typeof row.verdict === "number" &&
    Number.isInteger(row.verdict) &&
    row.verdict >= 0 &&
    row.verdict < verdicts &&
    (row.package_age_hours === undefined || typeof row.package_age_hours === "number") &&
    (row.trust_context === undefined ||
      (Predicate.isObject(row.trust_context) && Object.values(row.trust_context).every(isScalar)))

/** The results that evaluate would give. Undefined unless the table answers each request. */
export const resultsIn = (
  { verdicts, packages }: VerdictTable,
  requests: ReadonlyArray<Pick<PackageRequest, "ecosystem" | "name" | "version">>,
): ReadonlyArray<EvaluationResult> | undefined => {
  if (packages.length !== requests.length) return undefined
  const results: Array<EvaluationResult> = []
  for (const [index, { name, version, ecosystem }] of requests.entries()) {
    const row = packages[index]
    const verdict = row && verdicts[row.verdict]
    if (row === undefined || verdict === undefined) return undefined
    const { package_age_hours = null, trust_context = {} } = row
    results.push({ package: name, version, ecosystem, ...verdict, package_age_hours, trust_context })
  }
  return results
}

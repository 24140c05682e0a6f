import { affectedProducts, NvdScope, productsOf, vulnerableMatches } from "@glacis/domain/intel/cve/affected"
import type { ImportedCve } from "@glacis/domain/intel/cve/cve"
import { distinct, maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { severityOfLabel, severityOfScore } from "@glacis/domain/packages/advisories/severity"
import { Option, Predicate, Schema } from "effect"
import { instantOf } from "../../sync/dates.ts"

const Texts = maybeList(Schema.Struct({ lang: Schema.String, value: Schema.String }))

const Metrics = maybeList(
  Schema.Struct({
    type: maybe(Schema.String),
    baseSeverity: maybe(Schema.String),
    cvssData: Schema.Struct({
      version: Schema.String,
      vectorString: Schema.String,
      baseScore: Schema.Finite,
      baseSeverity: maybe(Schema.String),
    }),
  }),
)

const NvdCve = Schema.Struct({
  id: Schema.String,
  published: maybe(Schema.String),
  lastModified: Schema.String,
  vulnStatus: maybe(Schema.String),
  descriptions: Texts,
  metrics: maybe(
    Schema.Struct({ cvssMetricV40: Metrics, cvssMetricV31: Metrics, cvssMetricV30: Metrics, cvssMetricV2: Metrics }),
  ),
  weaknesses: maybeList(Schema.Struct({ type: maybe(Schema.String), description: Texts })),
  ...NvdScope.fields,
  references: maybeList(Schema.Struct({ url: Schema.String })),
})
type NvdCve = typeof NvdCve.Type

const decodeCve = Schema.decodeUnknownOption(NvdCve)

const primaryFirst = <Item extends { readonly type?: string | null | undefined }>(items: ReadonlyArray<Item>) =>
  items.toSorted((a, b) => Number(b.type === "Primary") - Number(a.type === "Primary"))

/** The newest CVSS version, and within it the primary source. */
const scoreOf = ({ metrics }: NvdCve): Pick<ImportedCve, "cvss" | "cvssVector" | "cvssVersion" | "severity"> => {
  const versions = [metrics?.cvssMetricV40, metrics?.cvssMetricV31, metrics?.cvssMetricV30, metrics?.cvssMetricV2]
  const [metric] = versions.flatMap((sources) => primaryFirst(sources ?? []))
  if (metric === undefined) return { cvss: null, cvssVector: null, cvssVersion: null, severity: null }
  const { baseScore, vectorString, version, baseSeverity } = metric.cvssData
  const severity = severityOfLabel(baseSeverity ?? metric.baseSeverity ?? undefined) ?? severityOfScore(baseScore)
  return { cvss: baseScore, cvssVector: vectorString, cvssVersion: version, severity }
}

/** Reads one element of a feed's or an API page's `vulnerabilities`. */
export const readNvdRecord = (element: unknown): ImportedCve | undefined => {
  const document = Predicate.hasProperty(element, "cve") ? element.cve : undefined
  const cve = Option.getOrUndefined(decodeCve(document))
  const modified = instantOf(cve?.lastModified)
  if (cve === undefined || modified === undefined || !isCveId(cve.id)) return undefined
  const weaknesses = primaryFirst(cve.weaknesses ?? []).flatMap(({ description }) => description ?? [])
  return {
    id: cve.id,
    description: (cve.descriptions?.find(({ lang }) => /^en\b/i.test(lang)) ?? cve.descriptions?.[0])?.value ?? "",
    published: instantOf(cve.published) ?? null,
    modified,
    status: cve.vulnStatus ?? "Unknown",
    ...scoreOf(cve),
    cweIds: distinct(weaknesses.map(({ value }) => value).filter((id) => /^CWE-\d+$/.test(id))),
    references: distinct(cve.references?.map(({ url }) => url) ?? []),
    ...productsOf(vulnerableMatches(cve), affectedProducts(cve)),
    document,
  }
}

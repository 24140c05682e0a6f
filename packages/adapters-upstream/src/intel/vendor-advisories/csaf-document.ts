import {
  type AdvisedFlaw,
  advisoryIdOf,
  isAdvisoryId,
  type VendorAdvisory,
} from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import { distinct, maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { Option, Predicate, Schema } from "effect"
import { instantOf } from "../../sync/dates.ts"

const text = maybe(Schema.String)
const Ids = maybeList(Schema.String)
const Score = maybe(Schema.Struct({ baseScore: Schema.Finite }))

const Vulnerability = Schema.Struct({
  cve: text,
  product_status: maybe(Schema.Record(Schema.String, Schema.Array(Schema.String))),
  scores: maybeList(Schema.Struct({ cvss_v3: Score, cvss_v2: Score })),
  remediations: maybeList(
    Schema.Struct({ category: Schema.String, details: text, url: text, product_ids: Ids, group_ids: Ids }),
  ),
})

const decodeDocument = Schema.decodeUnknownOption(
  Schema.Struct({
    document: Schema.Struct({
      title: Schema.String,
      publisher: Schema.Struct({ name: Schema.String, namespace: Schema.String }),
      aggregate_severity: maybe(Schema.Struct({ text: Schema.String })),
      references: maybeList(Schema.Struct({ category: text, url: Schema.String })),
      tracking: Schema.Struct({ id: Schema.String, initial_release_date: text, current_release_date: text }),
    }),
    product_tree: maybe(Schema.Unknown),
    vulnerabilities: maybeList(Vulnerability),
  }),
)

/** The names behind each product id and group id, which may be defined anywhere in the tree. */
const namesIn = (tree: unknown): ((ids: ReadonlyArray<string>) => ReadonlyArray<string>) => {
  const [names, groups] = [new Map<unknown, string>(), new Map<unknown, ReadonlyArray<string>>()]
  const nodes = [tree]
  for (const node of nodes) {
    if (Predicate.isObject(node)) {
      if (Predicate.isString(node.name) && "product_id" in node) names.set(node.product_id, node.name)
      if (Array.isArray(node.product_ids)) groups.set(node.group_id, node.product_ids.map(String))
    }
    if (Predicate.isObjectOrArray(node)) for (const child of Object.values(node)) nodes.push(child)
  }
  return (ids) => distinct(ids.flatMap((id) => groups.get(id) ?? id).map((id) => names.get(id) ?? id))
}

const toFlaw = (flaw: typeof Vulnerability.Type, named: ReturnType<typeof namesIn>): AdvisedFlaw => {
  const withStatus = (...statuses: ReadonlyArray<string>) =>
    named(statuses.flatMap((status) => flaw.product_status?.[status] ?? []))
  const scores = flaw.scores?.flatMap(({ cvss_v3, cvss_v2 }) => (cvss_v3 ?? cvss_v2)?.baseScore ?? []) ?? []
  return {
    cve_id: flaw.cve && isCveId(flaw.cve) ? flaw.cve : null,
    cvss: scores.length === 0 ? null : Math.max(...scores),
    exploited: null,
    affected_products: withStatus("first_affected", "known_affected", "last_affected"),
    fixed_products: withStatus("first_fixed", "fixed"),
    unaffected_products: withStatus("known_not_affected"),
    products_under_investigation: withStatus("under_investigation"),
    remediations: (flaw.remediations ?? []).map(({ category, details, url, product_ids, group_ids }) => ({
      category,
      details: details ?? "",
      url: url ?? null,
      fixed_build: null,
      products: named([...(product_ids ?? []), ...(group_ids ?? [])]),
    })),
  }
}

/** Reads a CSAF 2.0 advisory or VEX document. */
export const readCsaf = (raw: unknown): VendorAdvisory | undefined => {
  const csaf = Option.getOrUndefined(decodeDocument(raw))
  if (csaf === undefined) return undefined
  const { title, publisher, tracking, references, aggregate_severity } = csaf.document
  const vendor = /([\w-]+)\.\w+(?:\/|$)/.exec(publisher.namespace)?.[1] ?? "vendor"
  const [id, published] = [advisoryIdOf(vendor, tracking.id), instantOf(tracking.initial_release_date)]
  if (published === undefined || !isAdvisoryId(id)) return undefined
  const named = namesIn(csaf.product_tree)
  const flaws = csaf.vulnerabilities?.map((flaw) => toFlaw(flaw, named)) ?? []
  const own = references?.filter(({ category }) => category === "self").map(({ url }) => url) ?? []
  const header = {
    advisory_id: id,
    publisher: publisher.name,
    title,
    severity: aggregate_severity?.text ?? null,
    url: own.find((url) => !url.endsWith(".json")) ?? own[0] ?? null,
    patch_month: published.slice(0, 7),
    published,
    modified: instantOf(tracking.current_release_date) ?? published,
    cve_ids: distinct(flaws.flatMap(({ cve_id }) => cve_id ?? [])),
  }
  return { header, flaws }
}

import {
  advisoryIdOf,
  isAdvisoryId,
  type Remediation,
  type VendorAdvisory,
} from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import { distinct } from "@glacis/domain/kernel/lenient"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import { instantOf } from "../../sync/dates.ts"
import { type Element, select, wordsOf } from "../../sync/xml.ts"

const texts = (from: Element, ...path: ReadonlyArray<string>): ReadonlyArray<string> =>
  select(from, ...path).flatMap((element) => wordsOf(element).replace(/\s+/g, " ").trim() || [])

const ofType = (elements: ReadonlyArray<Element>, type: string): ReadonlyArray<Element> =>
  elements.filter(({ attributes }) => attributes.Type === type)

const productsBelow = (branch: Element): ReadonlyArray<Element> => [
  ...select(branch, "FullProductName"),
  ...select(branch, "Branch").flatMap(productsBelow),
]

const severities = ["Critical", "Important", "Moderate", "Low"]

interface Month {
  readonly releasedAt: string
  readonly productsOf: (element: Element) => ReadonlyArray<string>
}

const toRemediation = (element: Element, { productsOf }: Month): Remediation => {
  const [description = ""] = texts(element, "Description")
  return {
    category: (element.attributes.Type ?? "").toLowerCase().replaceAll(" ", "_"),
    // A bare number is an article of Microsoft's knowledge base.
    details: description.replace(/^\d+$/, "KB$&"),
    url: texts(element, "URL")[0] ?? null,
    fixed_build: texts(element, "FixedBuild")[0] ?? null,
    products: productsOf(element),
  }
}

const toAdvisory = (flaw: Element, month: Month): VendorAdvisory | undefined => {
  const [name = ""] = texts(flaw, "CVE")
  const id = advisoryIdOf("msrc", name)
  if (!isAdvisoryId(id)) return undefined
  const threats = (type: string) =>
    ofType(select(flaw, "Threats", "Threat"), type).flatMap((threat) => texts(threat, "Description"))
  const withStatus = (type: string) => ofType(select(flaw, "ProductStatuses", "Status"), type).flatMap(month.productsOf)
  const scores = texts(flaw, "CVSSScoreSets", "ScoreSet", "BaseScore").map(Number).filter(Number.isFinite)
  const revisions = texts(flaw, "RevisionHistory", "Revision", "Date")
    .flatMap((date) => instantOf(date) ?? [])
    .sort()
  const exploited = /\bExploited: ?(Yes|No)\b/.exec(threats("Exploit Status").join(";"))?.[1]
  const rated = threats("Severity")
  return {
    header: {
      advisory_id: id,
      publisher: "Microsoft",
      title: texts(flaw, "Title")[0] ?? name,
      severity: severities.find((severity) => rated.includes(severity)) ?? null,
      url: `https://msrc.microsoft.com/update-guide/vulnerability/${encodeURIComponent(name)}`,
      patch_month: month.releasedAt.slice(0, 7),
      published: revisions[0] ?? month.releasedAt,
      modified: revisions.at(-1) ?? month.releasedAt,
      cve_ids: isCveId(name) ? [name] : [],
    },
    flaws: [
      {
        cve_id: isCveId(name) ? name : null,
        cvss: scores.length === 0 ? null : Math.max(...scores),
        exploited: exploited === undefined ? null : exploited === "Yes",
        affected_products: withStatus("Known Affected"),
        fixed_products: withStatus("Fixed"),
        unaffected_products: withStatus("Known Not Affected"),
        products_under_investigation: [],
        remediations: select(flaw, "Remediations", "Remediation").map((element) => toRemediation(element, month)),
      },
    ],
  }
}

/** Reads one of Microsoft's monthly CVRF documents, as an advisory for each flaw. Gives nothing for other XML. */
export const readCvrf = (document: Element): ReadonlyArray<VendorAdvisory | undefined> | undefined => {
  const releasedAt = instantOf(texts(document, "cvrfdoc", "DocumentTracking", "InitialReleaseDate")[0])
  if (releasedAt === undefined) return undefined
  const products = select(document, "cvrfdoc", "ProductTree").flatMap(productsBelow)
  const names = new Map(products.map((product) => [product.attributes.ProductID, texts(product)[0]]))
  const productsOf = (element: Element) => distinct(texts(element, "ProductID").map((id) => names.get(id) ?? id))
  return select(document, "cvrfdoc", "Vulnerability").map((flaw) => toAdvisory(flaw, { releasedAt, productsOf }))
}

import { type Element, parseXml, select, wordsOf } from "../../sync/xml.ts"
import type { RawCatalogue } from "./cwe-entry.ts"

const toEntry = (entry: Element) => {
  const text = (name: string): string | undefined => select(entry, name).map(wordsOf)[0]
  const attributes = (...path: ReadonlyArray<string>) => select(entry, ...path).map((element) => element.attributes)
  const members = [...attributes("Relationships", "Has_Member"), ...attributes("Members", "Has_Member")]
  return {
    ...entry.attributes,
    Description: text("Description"),
    Summary: text("Summary"),
    Objective: text("Objective"),
    ExtendedDescription: text("Extended_Description"),
    LikelihoodOfExploit: text("Likelihood_Of_Exploit"),
    AlternateTerms: select(entry, "Alternate_Terms", "Alternate_Term", "Term").map((term) => ({ Term: wordsOf(term) })),
    RelatedWeaknesses: attributes("Related_Weaknesses", "Related_Weakness").map((related) => ({
      ...related,
      CweID: related.CWE_ID,
      ViewID: related.View_ID,
    })),
    RelatedAttackPatterns: attributes("Related_Attack_Patterns", "Related_Attack_Pattern").map((one) => one.CAPEC_ID),
    CommonConsequences: [{ Impact: select(entry, "Common_Consequences", "Consequence", "Impact").map(wordsOf) }],
    Members: members.map((member) => ({ CweID: member.CWE_ID })),
  }
}

/** Throws on XML that is not well formed. */
export const parseCweXml = (xml: string): RawCatalogue => {
  const document = parseXml(xml)
  const [root] = select(document, "Weakness_Catalog")
  const entries = (list: string, item: string) => select(document, "Weakness_Catalog", list, item).map(toEntry)
  return {
    version: root?.attributes.Version,
    date: root?.attributes.Date,
    weaknesses: entries("Weaknesses", "Weakness"),
    categories: entries("Categories", "Category"),
    views: entries("Views", "View"),
  }
}

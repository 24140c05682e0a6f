import type { Severity } from "../../packages/advisories/severity.ts"

export interface Product {
  readonly vendor: string
  readonly product: string
}

/** A CVE as its feed describes it. */
export interface CveRecord {
  readonly id: string
  readonly description: string
  readonly published: string | null
  readonly modified: string
  readonly status: string
  readonly severity: Severity | null
  readonly cvss: number | null
  readonly cvssVector: string | null
  readonly cvssVersion: string | null
  readonly cweIds: ReadonlyArray<string>
  readonly references: ReadonlyArray<string>
  readonly products: ReadonlyArray<Product>
}

export interface ImportedCve extends CveRecord {
  /** The CPE 2.3 names of the vulnerable products. */
  readonly cpes: ReadonlyArray<string>
  /** The record as the feed gave it. */
  readonly document: unknown
}

export interface KevEntry {
  readonly cveId: string
  readonly vendor: string
  readonly product: string
  readonly name: string
  readonly description: string
  readonly requiredAction: string
  readonly addedOn: string
  readonly dueOn: string | null
  readonly ransomware: boolean
  readonly cweIds: ReadonlyArray<string>
}

export interface EpssScore {
  readonly cveId: string
  readonly score: number
  readonly percentile: number
}

export interface Credit {
  readonly text: string
  /** Such as "finder" or "remediation developer". */
  readonly role: string | null
}

/** CISA's answers to the Stakeholder-Specific Vulnerability Categorization. */
export interface Ssvc {
  readonly exploitation: string | null
  readonly automatable: string | null
  readonly technicalImpact: string | null
  readonly decidedAt: string | null
}

/** A CVE with what the other feeds add. One that only KEV knows has its description from there, and no dates. */
export interface Cve extends Omit<CveRecord, "modified" | "status"> {
  readonly modified: string | null
  readonly status: string | null
  readonly epss: number | null
  readonly epssPercentile: number | null
  readonly kevAddedOn: string | null
  readonly ransomware: boolean
  /** What KEV asks of those who run the product. */
  readonly requiredAction: string | null
  readonly hasAnalysis: boolean
  /** What the CVE List adds, when it has the record. */
  readonly listed: { readonly credits: ReadonlyArray<Credit>; readonly ssvc: Ssvc | null } | null
}

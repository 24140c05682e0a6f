import type { AffectedProduct } from "./affected.ts"
import type { Credit, CveRecord, Ssvc } from "./cve.ts"

/** All that is served of a CVE. Records that a CNA hosts itself may be undated. */
export interface CveFacts extends Omit<CveRecord, "modified"> {
  readonly modified: string | null
  readonly cpes: ReadonlyArray<string>
}

/** A record of the CVE List, with what CISA added to it. */
export interface ListedCve {
  readonly facts: CveFacts
  readonly affected: ReadonlyArray<AffectedProduct>
  readonly credits: ReadonlyArray<Credit>
  readonly ssvc: Ssvc | null
  /** The earliest day on which the record shows the flaw to be known. */
  readonly discoveredOn: string | null
}

/** Fields that are taken from one source together, so that a vector is never paired with another source's score. */
const blanks = {
  description: { description: "" },
  published: { published: null },
  score: { cvss: null, severity: null, cvssVector: null, cvssVersion: null },
  weaknesses: { cweIds: [] },
  references: { references: [] },
  products: { products: [] },
  cpes: { cpes: [] },
} satisfies Record<string, Partial<CveFacts>>

export type FieldGroup = keyof typeof blanks

const gaps: ReadonlyArray<readonly [FieldGroup, (facts: CveFacts) => Partial<CveFacts> | false]> = [
  ["description", ({ description }) => description !== "" && { description }],
  ["published", ({ published }) => published !== null && { published }],
  [
    "score",
    ({ cvss, severity, cvssVector, cvssVersion }) => cvss !== null && { cvss, severity, cvssVector, cvssVersion },
  ],
  ["weaknesses", ({ cweIds }) => cweIds.length > 0 && { cweIds }],
  ["references", ({ references }) => references.length > 0 && { references }],
  ["products", ({ products }) => products.length > 0 && { products }],
  ["cpes", ({ cpes }) => cpes.length > 0 && { cpes }],
]

export interface MergedCve {
  readonly facts: CveFacts
  /** What the CVE List supplied. Null when NVD has no record at all. */
  readonly filled: ReadonlyArray<FieldGroup> | null
}

/**
 * NVD's values take precedence, and the CVE List fills the gaps. A rejected record is not filled: NVD empties it on
 * purpose.
 */
export const mergeCve = (nvd: CveFacts | undefined, listed: CveFacts): MergedCve => {
  if (nvd === undefined) return { facts: listed, filled: null }
  const filled = nvd.status === "Rejected" ? [] : gaps.filter(([, partOf]) => !partOf(nvd) && partOf(listed))
  const facts = { ...nvd }
  for (const [, partOf] of filled) Object.assign(facts, partOf(listed))
  return { facts, filled: filled.map(([gap]) => gap) }
}

/** Undoes `mergeCve`, so that NVD's record need not be stored twice. */
export const nvdPartOf = ({ facts, filled }: MergedCve): CveFacts | undefined => {
  if (filled === null) return undefined
  const own = { ...facts }
  for (const gap of filled) Object.assign(own, blanks[gap])
  return own
}

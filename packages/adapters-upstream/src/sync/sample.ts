import type { ImportedCve, KevEntry } from "@glacis/domain/intel/cve/cve"
import { sampleLabel } from "@glacis/domain/kernel/text"
import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import { baseScore } from "@glacis/domain/packages/advisories/cvss"
import { severityOfScore } from "@glacis/domain/packages/advisories/severity"
import type { SampleData } from "@glacis/domain/surfaces/sync/sample-store"
import { readOsvRecord } from "../packages/osv-record.ts"
import records from "./sample.json" with { type: "json" }

/** One well-known flaw or compromise. Each range is the first affected version and the fix. */
interface SampleRecord {
  readonly published: string
  readonly summary: string
  readonly cve?: string
  readonly vector?: string
  readonly cwe?: string
  readonly exploitedSince?: string
  readonly ransomware?: boolean
  readonly advisory?: string
  readonly ecosystem?: string
  readonly name?: string
  readonly ranges?: ReadonlyArray<ReadonlyArray<string>>
  readonly versions?: ReadonlyArray<string>
}

const labelled = (text: string): string => sampleLabel + text

const toAdvisory = ({
  advisory,
  cve,
  ecosystem,
  name,
  ranges,
  versions,
  vector,
  cwe,
  published,
  summary,
}: SampleRecord): Advisory | undefined =>
  readOsvRecord({
    id: advisory,
    modified: published,
    published,
    aliases: cve ? [cve] : [],
    summary: labelled(summary),
    severity: vector ? [{ type: "CVSS_V3", score: vector }] : [],
    database_specific: { cwe_ids: [cwe] },
    affected: [
      {
        package: { ecosystem, name },
        ranges: ranges?.map(([introduced, fixed]) => ({ type: "ECOSYSTEM", events: [{ introduced }, { fixed }] })),
        versions,
      },
    ],
  })

const toCve = (id: string, { published, summary, vector, cwe }: SampleRecord): ImportedCve => {
  const cvss = vector ? baseScore(vector) : null
  return {
    id,
    description: labelled(summary),
    published: new Date(published).toISOString(),
    modified: new Date(published).toISOString(),
    status: "Sample data",
    severity: severityOfScore(cvss),
    cvss,
    cvssVector: vector ?? null,
    cvssVersion: vector?.slice("CVSS:".length, vector.indexOf("/")) ?? null,
    cweIds: cwe ? [cwe] : [],
    references: [`https://www.cve.org/CVERecord?id=${id}`],
    products: [],
    cpes: [],
    document: { id },
  }
}

const toKevEntry = (
  cveId: string,
  addedOn: string,
  { summary, ransomware = false, name = "" }: SampleRecord,
): KevEntry => ({
  cveId,
  vendor: "",
  product: name,
  name: labelled(cveId),
  description: labelled(summary),
  requiredAction: "",
  addedOn,
  dueOn: null,
  ransomware,
  cweIds: [],
})

const sample: ReadonlyArray<SampleRecord> = records

/** Lets a first start without a network show the product. */
export const sampleData: SampleData = {
  advisories: sample.flatMap((record) => (record.advisory && toAdvisory(record)) || []),
  cves: sample.flatMap((record) => (record.cve ? toCve(record.cve, record) : [])),
  kev: sample.flatMap((record) =>
    record.cve && record.exploitedSince ? toKevEntry(record.cve, record.exploitedSince, record) : [],
  ),
}

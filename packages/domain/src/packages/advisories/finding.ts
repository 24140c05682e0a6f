import type { ReportTrace } from "./campaign.ts"
import type { Severity } from "./severity.ts"

/** One vulnerability or malware report that applies to a release, with the worst that its records and CVEs say. */
export interface Finding {
  readonly id: string
  readonly aliases: ReadonlyArray<string>
  readonly summary: string
  readonly severity: Severity | null
  readonly cvss: number | null
  readonly epss: number | null
  readonly exploited: boolean
  /** The earliest dates that its records and CVEs give. */
  readonly published?: string | undefined
  readonly exploitedSince?: string | undefined
  readonly malware: boolean
  readonly fixedVersion: string | null
  /** No record could be compared with the version, so the finding may not apply. */
  readonly undetermined: boolean
  readonly evidence: ReadonlyArray<{ readonly advisory: string; readonly match: string }>
  /** Of the malware reports that certainly cover the release. */
  readonly traces?: ReadonlyArray<ReportTrace>
}

export const isCveId = (text: string): boolean => /^CVE-\d{4}-\d{4,19}$/.test(text)

import type { PackageKey } from "../ecosystem.ts"
import type { ReportTrace } from "./campaign.ts"
import type { Severity } from "./severity.ts"

export type RangeEvent = readonly [kind: "introduced" | "fixed" | "last_affected" | "limit", version: string]

/** A version is affected when it is listed, or lies in any range. */
export interface AffectedVersions {
  readonly versions: ReadonlyArray<string>
  readonly ranges: ReadonlyArray<ReadonlyArray<RangeEvent>>
}

/** What one advisory says about one package: all that matching needs, and no prose beyond a summary. */
export interface PackageAdvisory extends AffectedVersions {
  readonly id: string
  readonly aliases: ReadonlyArray<string>
  readonly summary: string
  readonly published: string | null
  readonly cvss: number | null
  readonly severity: Severity | null
  /** The record says that the release itself is malware. */
  readonly malware: boolean
  /** Derived after a sync, for a malware report that lists indicators or belongs to a campaign. */
  readonly trace?: ReportTrace
}

/** A feed record, ready to store. A withdrawn one names no packages. */
export interface Advisory {
  readonly id: string
  readonly modified: string
  /** The ecosystems whose feeds carry the record. */
  readonly ecosystems: ReadonlyArray<string>
  readonly packages: ReadonlyArray<PackageKey & { readonly advisory: PackageAdvisory }>
  /** The record as the feed gave it. */
  readonly document: unknown
}

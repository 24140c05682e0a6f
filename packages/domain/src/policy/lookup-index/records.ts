import type { OwnVerdicts } from "../../intel/malware/verdict-store.ts"
import type { PackageAdvisory } from "../../packages/advisories/advisory.ts"
import type { LookupKey } from "../../packages/advisories/advisory-lookup.ts"
import type { CveSignalInputs } from "../../packages/advisories/cve-signals.ts"
import type { ListingKey, StoredListing } from "../../packages/registry/registry.ts"
import type { SourceState } from "../../sync/sync-store.ts"
import type { AllowlistEntry } from "../cascade.ts"
import type { Rule } from "../rules/rule.ts"

/** What the lookup index holds under a key, part by part. Each part changes at its own pace. */
export interface IndexValues {
  /** By `packageKey`. An indicator's value is replaced by a keyed hash, which can still be counted. */
  readonly packages: ReadonlyArray<PackageAdvisory>
  /** By the id of a CVE that an advisory names. */
  readonly signals: CveSignalInputs
  /** By `packageKey`. */
  readonly verdicts: OwnVerdicts
  /** By `listingKey`. */
  readonly listings: StoredListing
  /** By the id of the organisation. */
  readonly tenants: { readonly rules: ReadonlyArray<Rule>; readonly entries: ReadonlyArray<AllowlistEntry> }
}

export type IndexPart = keyof IndexValues

/** The value stays JSON text on its way into the index, and is null for a record that is gone. */
export type IndexRecord = readonly [key: string, json: string | null]

/** What every verdict needs, whatever its packages. */
export interface IndexHead {
  readonly sources: ReadonlyArray<SourceState>
  readonly sample: boolean
  /** No advisory is loaded. */
  readonly isEmpty: boolean
  /** The flags that an admin has stored. */
  readonly flags: ReadonlyArray<readonly [name: string, enabled: boolean]>
}

export const packageKey = ({ ecosystem, name }: LookupKey): string => `${ecosystem ?? "unknown"} ${name}`

export const listingKey = ({ ecosystem, name, registry }: ListingKey): string => `${ecosystem} ${name} ${registry}`

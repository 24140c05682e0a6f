import { Context, type Effect } from "effect"
import type { ImportedCve, KevEntry } from "../../intel/cve/cve.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Advisory } from "../../packages/advisories/advisory.ts"

export interface SampleData {
  readonly advisories: ReadonlyArray<Advisory>
  readonly cves: ReadonlyArray<ImportedCve>
  readonly kev: ReadonlyArray<KevEntry>
}

export class SampleStore extends Context.Service<
  SampleStore,
  {
    /** Does nothing unless the database holds no feed data at all. The first real sync removes the sample. */
    load(sample: SampleData): Effect.Effect<void, Unavailable>
  }
>()("glacis/surfaces/SampleStore") {}

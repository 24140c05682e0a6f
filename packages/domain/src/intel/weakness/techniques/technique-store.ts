import { Context, type Effect } from "effect"
import type { Unavailable } from "../../../kernel/errors.ts"
import type { Page, PageRequest } from "../../../kernel/paging.ts"
import type { Claim, Corroboration, DescribedCve } from "./corroborate.ts"

/** What a verdict was reached with. */
export interface ModelVersions {
  readonly model: string
  readonly labelSpace: string
  readonly attack: string
}

export interface StoredClaim extends Claim {
  readonly cveId: string
  readonly versions: ModelVersions
}

export interface StoredVerdict extends Corroboration {
  readonly claims: ReadonlyArray<StoredClaim>
}

export class TechniqueStore extends Context.Service<
  TechniqueStore,
  {
    /** One lookup for the whole batch, in its order. */
    verdicts(cveIds: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<StoredVerdict | undefined>, Unavailable>
    /** By CVE id. */
    claimsOf(techniqueId: string, page: PageRequest): Effect.Effect<Page<StoredClaim>, Unavailable>
    /** Those of the CVEs that are known and not rejected. */
    describe(cveIds: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<DescribedCve>, Unavailable>
    /** Judges each CVE that has changed, or that another model judged last. Forgets those that are gone. Gives the number judged. */
    rejudge(versions: ModelVersions, judge: (cve: DescribedCve) => Corroboration): Effect.Effect<number, Unavailable>
  }
>()("glacis/intel/TechniqueStore") {}

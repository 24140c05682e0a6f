import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Cve } from "../cve/cve.ts"

/** What PS-HP takes from a CVE's own record. */
export type ScorableCve = Pick<Cve, "id" | "status" | "cvss" | "products">

export interface StoredScore {
  readonly cveId: string
  readonly score: number
  readonly tier: number
  readonly highProfile: boolean
  /** Of its heaviest entry. Null for a CVE that is not on the watchlist. */
  readonly category: string | null
  readonly categories: ReadonlyArray<string>
  readonly inKev: boolean
  readonly ransomware: boolean
}

export interface RankingFilter {
  readonly list: "high_profile" | "watchlist"
  readonly tier?: number | undefined
  readonly category?: string | undefined
}

export interface CategoryTotals {
  readonly category: string
  readonly cves: number
  readonly kev: number
  readonly ransomware: number
  readonly highestScore: number
}

export class ScoreStore extends Context.Service<
  ScoreStore,
  {
    /** In the order of their ids, with the CVEs that only KEV knows. */
    subjectsAfter(id: string, limit: number): Effect.Effect<ReadonlyArray<ScorableCve>, Unavailable>
    /** Makes these the only scores in a range of ids. Without `through` the range has no end. */
    replaceRange(
      range: { readonly after: string; readonly through: string | undefined },
      scores: ReadonlyArray<StoredScore>,
    ): Effect.Effect<void, Unavailable>
    /** CVE ids, the most urgent first. */
    ranked(filter: RankingFilter, page: PageRequest): Effect.Effect<Page<string>, Unavailable>
    readonly categoryTotals: Effect.Effect<ReadonlyArray<CategoryTotals>, Unavailable>
  }
>()("glacis/intel/ScoreStore") {}

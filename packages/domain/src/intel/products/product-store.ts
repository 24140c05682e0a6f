import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Product } from "../cve/cve.ts"
import type { AffectedSpan } from "../lifecycle/spans.ts"

/** As `productWord` spells them. At least one is given. */
export interface ProductFilter {
  readonly vendor?: string | undefined
  readonly product?: string | undefined
}

/** Over some CVEs, none of them rejected. The scores are the highest. */
export interface CveTally {
  readonly cves: number
  readonly critical: number
  readonly inKev: number
  readonly cvss: number | null
  readonly epss: number | null
  /** Newest first. */
  readonly latest: ReadonlyArray<string>
}

export const latestCves = 20

export interface ProductTally extends CveTally {
  readonly ransomware: number
  readonly withExploit: number
}

/** A CVE, with the versions of one product that it affects. */
export interface ProductFlaw {
  readonly id: string
  readonly critical: boolean
  readonly inKev: boolean
  readonly cvss: number | null
  readonly epss: number | null
  readonly spans: ReadonlyArray<AffectedSpan>
}

export class ProductStore extends Context.Service<
  ProductStore,
  {
    tally(filter: ProductFilter): Effect.Effect<ProductTally, Unavailable>
    /** Those with the most CVEs first. */
    products(filter: ProductFilter): Effect.Effect<ReadonlyArray<Product>, Unavailable>
    /** The CPE names that the CVEs of these products list, their other products' too. */
    cpeNames(filter: ProductFilter): Effect.Effect<ReadonlyArray<string>, Unavailable>
    /** For each product, in their order: its CVEs, newest first, or nothing when it has none. */
    flawsOf(
      products: ReadonlyArray<Product>,
    ): Effect.Effect<ReadonlyArray<ReadonlyArray<ProductFlaw> | undefined>, Unavailable>
    /** By CVE id. */
    cpesOf(cveIds: ReadonlyArray<string>): Effect.Effect<ReadonlyMap<string, ReadonlyArray<string>>, Unavailable>
  }
>()("glacis/intel/ProductStore") {}

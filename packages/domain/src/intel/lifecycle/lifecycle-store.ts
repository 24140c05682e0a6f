import { Context, type Effect, type Stream } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { AffectedVersions } from "../../packages/advisories/advisory.ts"
import type { PackageKey } from "../../packages/ecosystem.ts"
import type { AffectedProduct } from "../cve/affected.ts"
import type { Exposure } from "./exposure.ts"
import type { EolProduct } from "./product.ts"

/** What is stored about a CVE's affected versions. */
export interface CveScope {
  readonly id: string
  readonly cvss: number | null
  readonly nvdDocument: unknown
  readonly listed: ReadonlyArray<AffectedProduct>
}

export interface PackageFlaw extends AffectedVersions {
  readonly cveIds: ReadonlyArray<string>
  readonly cvss: number | null
}

/** One CVE in one product. Nothing in it depends on the day. */
export interface Correlation extends Exposure {
  readonly cveId: string
  readonly product: string
  readonly cvss: number | null
  readonly matchedBy: ReadonlyArray<"cpe" | "purl">
  /** The first day on which one of the unfixed releases has ended. */
  readonly nonFixableFrom: string | null
}

export interface FoundCorrelation extends Omit<Correlation, "nonFixableFrom"> {
  readonly inKev: boolean
}

export interface CorrelationFilter {
  readonly cveId?: string | undefined
  readonly product?: string | undefined
  readonly nonFixableOn?: string | undefined
  readonly kevOnly?: boolean | undefined
  readonly minCvss?: number | undefined
}

/** Each counts distinct CVEs. */
export interface CorrelationTotals {
  readonly cves: number
  readonly nonFixable: number
  readonly nonFixableInKev: number
}

/** The CVEs that are open in a release's last version, or may be. */
export interface OpenFlaws {
  readonly unfixed: number
  readonly undetermined: number
  readonly worstCvss: number | null
  readonly inKev: number
}

export class LifecycleStore extends Context.Service<
  LifecycleStore,
  {
    /** By slug. */
    readonly products: Effect.Effect<ReadonlyArray<EolProduct>, Unavailable>
    replaceProducts<E>(products: Stream.Stream<EolProduct, E>): Effect.Effect<number, E | Unavailable>

    /** The CVEs that are not rejected and name one of these products, given by `productKey`. */
    scopes(productKeys: ReadonlyArray<string>): Stream.Stream<CveScope, Unavailable>
    flawsOf(key: PackageKey): Effect.Effect<ReadonlyArray<PackageFlaw>, Unavailable>
    replaceCorrelations(all: Stream.Stream<Correlation, Unavailable>): Effect.Effect<number, Unavailable>

    /** Exploited ones first, then by CVSS. */
    correlations(filter: CorrelationFilter, page: PageRequest): Effect.Effect<Page<FoundCorrelation>, Unavailable>
    totals(today: string): Effect.Effect<CorrelationTotals, Unavailable>
    /** By release name. */
    openFlaws(product: string): Effect.Effect<ReadonlyMap<string, OpenFlaws>, Unavailable>
  }
>()("glacis/intel/LifecycleStore") {}

import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

const MaybeText = Schema.NullOr(Schema.String)
const Products = Schema.Array(Schema.String)

export const Remediation = OpenStruct({
  /** CSAF's words: `vendor_fix`, `workaround`, `mitigation`, `no_fix_planned`, `none_available`. */
  category: Schema.String,
  details: Schema.String,
  url: MaybeText,
  fixed_build: MaybeText,
  products: Products,
})
export type Remediation = typeof Remediation.Type

/** What an advisory says about one flaw. */
export const AdvisedFlaw = OpenStruct({
  cve_id: MaybeText,
  cvss: Schema.NullOr(Schema.Finite),
  exploited: Schema.NullOr(Schema.Boolean),
  affected_products: Products,
  fixed_products: Products,
  unaffected_products: Products,
  products_under_investigation: Products,
  remediations: Schema.Array(Remediation),
})
export type AdvisedFlaw = typeof AdvisedFlaw.Type

export const AdvisoryHeader = OpenStruct({
  advisory_id: Schema.String,
  publisher: Schema.String,
  title: Schema.String,
  /** In the publisher's own words. */
  severity: MaybeText,
  url: MaybeText,
  patch_month: Schema.String,
  published: Instant,
  modified: Instant,
  cve_ids: Schema.Array(Schema.String),
})
export type AdvisoryHeader = typeof AdvisoryHeader.Type

export const AdvisorySource = Schema.Literals(["csaf", "msrc"])
export type AdvisorySource = typeof AdvisorySource.Type

export interface VendorAdvisory {
  readonly header: AdvisoryHeader
  readonly flaws: ReadonlyArray<AdvisedFlaw>
}

export interface ImportedAdvisory extends VendorAdvisory {
  readonly source: AdvisorySource
  /** The entry of the upstream's index for which it was fetched. */
  readonly listing: string | null
}

export const isAdvisoryId = (text: string): boolean => /^[A-Z0-9][A-Z0-9 _.:/#+-]{0,199}$/.test(text)

/** Several vendors name an advisory after its CVE, so such an id gets the vendor's name before it. */
export const advisoryIdOf = (vendor: string, trackingId: string): string =>
  (/^CVE-/i.test(trackingId) ? `${vendor}_${trackingId}` : trackingId).trim().toUpperCase()

export class VendorAdvisoryStore extends Context.Service<
  VendorAdvisoryStore,
  {
    /** Of two copies of an advisory the later one stays. Gives the number that changed. */
    save(advisories: ReadonlyArray<ImportedAdvisory>): Effect.Effect<number, Unavailable>
    find(id: string): Effect.Effect<VendorAdvisory | undefined, Unavailable>
    /** Newest first, each with that CVE's flaws alone. */
    about(cveId: string): Effect.Effect<ReadonlyArray<VendorAdvisory>, Unavailable>
    /** Newest first. */
    ofMonth(
      month: string,
      source: AdvisorySource | undefined,
      limit: number,
    ): Effect.Effect<ReadonlyArray<AdvisoryHeader>, Unavailable>
    listings(source: AdvisorySource): Effect.Effect<ReadonlySet<string>, Unavailable>
    count(source: AdvisorySource): Effect.Effect<number, Unavailable>
  }
>()("glacis/intel/VendorAdvisoryStore") {}

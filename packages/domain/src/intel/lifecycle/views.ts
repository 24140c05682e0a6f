import { Schema } from "effect"
import { daysBetween } from "../../kernel/days.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { productOfCpe } from "../cve/cpe.ts"
import {
  type EolProduct,
  hasEnded,
  productStatus,
  type ReleaseCycle,
  releaseStatus,
  SupportStatus,
  supportedReleases,
} from "./product.ts"

const Day = Schema.NullOr(Schema.String.annotate({ format: "date" }))

export const ReleaseView = OpenStruct({
  release: Schema.String,
  label: Schema.String,
  status: SupportStatus,
  lts: Schema.Boolean,
  latest_version: Schema.NullOr(Schema.String),
  release_date: Day,
  active_support_end_date: Day,
  eol_date: Day,
  days_until_eol: Schema.NullOr(Schema.Int),
  extended_support_end_date: Day,
}).annotate({ identifier: "EolRelease" })

export const toReleaseView = (release: ReleaseCycle, today: string): typeof ReleaseView.Type => ({
  release: release.name,
  label: release.label,
  status: releaseStatus(release, today),
  lts: release.lts,
  latest_version: release.latest,
  release_date: release.releasedOn,
  active_support_end_date: release.activeSupportEndsOn,
  eol_date: release.endsOn,
  days_until_eol: release.endsOn === null ? null : daysBetween(today, release.endsOn),
  extended_support_end_date: release.extendedSupportEndsOn,
})

export const productFields = open({ product_slug: Schema.String, product_name: Schema.String, category: Schema.String })

export const toProductFields = ({
  slug,
  label,
  category,
}: EolProduct): Schema.Struct<typeof productFields>["Type"] => ({
  product_slug: slug,
  product_name: label,
  category,
})

export const ProductView = Schema.Struct({
  ...productFields,
  ...open({
    vendor: Schema.NullOr(Schema.String),
    status: SupportStatus,
    supported_releases: Schema.Int,
    eol_releases: Schema.Int,
    next_eol_date: Day,
  }),
}).annotate({ identifier: "EolProduct" })

export const vendorsOf = ({ cpes }: EolProduct): ReadonlyArray<string> =>
  cpes.flatMap((cpe) => productOfCpe(cpe)?.vendor ?? [])

export const toProductView = (product: EolProduct, today: string): typeof ProductView.Type => {
  const supported = supportedReleases(product, today)
  return {
    ...toProductFields(product),
    vendor: vendorsOf(product)[0] ?? null,
    status: productStatus(product, today),
    supported_releases: supported.length,
    eol_releases: product.releases.filter((release) => hasEnded(release, today)).length,
    next_eol_date: supported.flatMap(({ endsOn }) => endsOn ?? []).sort()[0] ?? null,
  }
}

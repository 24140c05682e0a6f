import { Schema, Struct } from "effect"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Instant, toInstant } from "../kernel/text.ts"
import { LicenseCategory } from "../packages/registry/license-category.ts"
import { type RegistryAnswer, Standing } from "../packages/registry/registry-facts.ts"
import type { PackageFacts } from "./facts/facts.ts"

/** A fact that is not known is absent. */
export const TrustContext = OpenStruct(
  Struct.map(
    {
      registry: Standing,
      published_at: Instant,
      license: Schema.String,
      license_category: LicenseCategory,
      has_install_script: Schema.Boolean,
      deprecated: Schema.String,
      maintainers: Schema.Int,
      latest_stable: Schema.String,
      typosquat_of: Schema.String,
    },
    Schema.optionalKey,
  ),
).annotate({ identifier: "TrustContext" })
type TrustContext = typeof TrustContext.Type

export const toTrustContext = (answer: RegistryAnswer, { licenseCategory }: PackageFacts): TrustContext => {
  const { standing, listing, release, imitates } = answer
  // Assigned one by one: this runs for every package of every evaluation, and spreads cost several times as much.
  const context: { -readonly [Key in keyof TrustContext]: TrustContext[Key] } = {}
  if (standing !== "unavailable") context.registry = standing
  if (release?.publishedAt !== undefined) context.published_at = toInstant(release.publishedAt)
  if (release?.license) context.license = release.license
  if (licenseCategory !== undefined) context.license_category = licenseCategory
  if (release?.hasInstallScript !== undefined) context.has_install_script = release.hasInstallScript
  if (release?.deprecated !== undefined) context.deprecated = release.deprecated
  if (listing?.maintainers !== undefined) context.maintainers = listing.maintainers
  if (listing?.latestStable !== undefined) context.latest_stable = listing.latestStable
  if (imitates) context.typosquat_of = imitates
  return context
}

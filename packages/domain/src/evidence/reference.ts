import type { VersionScheme } from "../packages/versions/scheme.ts"
import { readVersion } from "../packages/versions/version.ts"
import type { LibraryComponent } from "./evidence.ts"

type Reference = Pick<
  LibraryComponent,
  "cra_safe_upgrade_corroboration" | "cra_safe_upgrade_reference" | "cra_safe_upgrade_reference_state"
>

export const notApplicable: Reference = {
  cra_safe_upgrade_corroboration: "no_reference_version",
  cra_safe_upgrade_reference: null,
  cra_safe_upgrade_reference_state: "not_applicable",
}

/**
 * Checks the recommended upgrade against the registry's latest stable release, because a feed can name a fix that was
 * never published.
 */
export const referenceOf = (
  scheme: VersionScheme,
  versions: { readonly submitted: string; readonly safeUpgrade: string; readonly latest: string | undefined },
): Reference => {
  const submitted = readVersion(scheme, versions.submitted)
  if (submitted === undefined) return notApplicable
  const latest = readVersion(scheme, versions.latest ?? "")
  if (latest === undefined) return { ...notApplicable, cra_safe_upgrade_reference_state: "no_registry_reference" }
  const upgrade = readVersion(scheme, versions.safeUpgrade)
  const isPublished = upgrade !== undefined && scheme.compare(upgrade.parsed, latest.parsed) <= 0
  const isAbove = scheme.compare(latest.parsed, submitted.parsed) > 0
  return {
    cra_safe_upgrade_corroboration:
      upgrade === undefined ? "no_reference_version" : isPublished ? "corroborated" : "exceeds_known_latest",
    cra_safe_upgrade_reference: isAbove ? latest.text : null,
    cra_safe_upgrade_reference_state: isAbove ? "registry_latest_stable" : "not_above_submitted",
  }
}

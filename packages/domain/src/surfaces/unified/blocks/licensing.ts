import { Effect } from "effect"
import { licenseRisk } from "../../../intel/scoring/formulas/ps-oss.ts"
import { type LicenseCategory, licenseCategory, spdxOf } from "../../../packages/registry/license-category.ts"
import { RegistryFacts } from "../../../packages/registry/registry-facts.ts"
import type { Blocks } from "../expanded.ts"
import type { PackageSubject } from "../subject.ts"
import { BlockUnavailable, type Composed } from "./block.ts"

const policies: Readonly<Record<LicenseCategory, Blocks["licensing"]["license_policy"]>> = {
  permissive: "allow",
  weak_copyleft: "review",
  copyleft: "restrict",
  proprietary: "restrict",
  unknown: "review",
}

/** A library has the licence of its latest stable release. */
const releaseOf = Effect.fnUntraced(function* ({ isLibrary, identity, examined: { registry } }: PackageSubject) {
  if (!isLibrary) return registry.release
  const version = registry.listing?.latestStable ?? registry.listing?.tags.latest
  if (version === undefined) return undefined
  const registryFacts = yield* RegistryFacts
  const [answer] = yield* registryFacts.lookUp([{ ...identity, version }])
  return answer?.release
})

export const licensingBlock = Effect.fnUntraced(function* (subject: PackageSubject) {
  // The registry has already timed out for this request, so the block fails at once.
  if (subject.registryTimedOut) return yield* Effect.timeout(Effect.never, 0)
  const release = yield* releaseOf(subject)
  if (release?.license === undefined) return yield* new BlockUnavailable()
  const category = licenseCategory(release.license)
  return {
    block: {
      spdx_id: spdxOf(release.license),
      category,
      license_risk_score: licenseRisk(category) * 100,
      license_policy: policies[category],
    },
    feeds: [],
    findings: new Map([["registry", subject.examined.registry.fetchedAt]]),
    notes: [subject.isLibrary && `This is the licence of version ${release.version}.`],
  } satisfies Composed<Blocks["licensing"]>
})
